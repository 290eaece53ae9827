/* What the runtime's reports say about where a directive stands.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/lower/site.h"

#include "gcc/trees/places.h"
#include "gcc/trees/syntax.h"
#include "gcc/trees/table.h"

namespace offramp {
namespace {

std::map<const directive *, int> loop_lines;

offramp_construct construct_of(const directive *directive) {
  static const std::map<dir_construct, offramp_construct> constructs = {
      {DIR_PARALLEL, OFFRAMP_CONSTRUCT_PARALLEL},
      {DIR_KERNELS, OFFRAMP_CONSTRUCT_KERNELS},
      {DIR_SERIAL, OFFRAMP_CONSTRUCT_SERIAL},
      {DIR_DATA, OFFRAMP_CONSTRUCT_DATA},
      {DIR_HOST_DATA, OFFRAMP_CONSTRUCT_HOST_DATA},
      {DIR_ENTER_DATA, OFFRAMP_CONSTRUCT_ENTER_DATA},
      {DIR_EXIT_DATA, OFFRAMP_CONSTRUCT_EXIT_DATA},
      {DIR_UPDATE, OFFRAMP_CONSTRUCT_UPDATE},
      {DIR_OFFLOAD, OFFRAMP_CONSTRUCT_OFFLOAD},
      {DIR_TRANSFER, OFFRAMP_CONSTRUCT_OFFLOAD_TRANSFER},
      {DIR_WAIT, OFFRAMP_CONSTRUCT_WAIT},
      {DIR_INIT, OFFRAMP_CONSTRUCT_INIT},
      {DIR_SHUTDOWN, OFFRAMP_CONSTRUCT_SHUTDOWN},
      {DIR_SET, OFFRAMP_CONSTRUCT_SET},
      {DIR_DECLARE, OFFRAMP_CONSTRUCT_DECLARE},
  };
  auto found = constructs.find(directive->construct);
  gcc_assert(found != constructs.end());
  return found->second;
}

int last_line(tree body, const expanded_location &first) {
  int last = first.line;
  if (body)
    visit(body, [&](tree node) {
      const expanded_location place = expand_location(EXPR_LOCATION(node));
      if (place.file == first.file)
        last = std::max(last, place.line);
      return true;
    });
  return last;
}

/* Not every front end gives a loop a place of its own. */
int first_line(tree loop) {
  int line = 0;
  visit(loop, [&](tree node) {
    if (!line && EXPR_HAS_LOCATION(node))
      line = expand_location(EXPR_LOCATION(node)).line;
    return !line;
  });
  return line;
}

/* With what every site has. */
table<offramp_site> new_site(tree function, location_t at) {
  const ir_location place = embedded_place(at);
  table<offramp_site> site;
  site.add_record();
  SET(site, offramp_site, file, place.file ? place.file : "");
  SET(site, offramp_site, function, function ? lang_hooks.decl_printable_name(function, 1) : "");
  SET(site, offramp_site, line, place.line);
  return site;
}

} // namespace

void find_host_loops(tree body) {
  loop_lines.clear();
  visit(body, [](tree loop) {
    if (!is_loop(loop))
      return true;
    const int line = first_line(loop);
    visit(loop, [&](tree node) {
      if (const directive *inside = directive_called(node))
        loop_lines[inside] = line;
      return true;
    });
    return false;
  });
}

tree site_address(const marker &mark) {
  table<offramp_site> site = new_site(current_function_decl, mark.at);
  SET(site, offramp_site, construct, construct_of(mark.directive));
  SET(site, offramp_site, last_line, last_line(mark.body, expand_location(mark.at)));
  SET(site, offramp_site, loop_line, loop_lines[mark.directive]);
  return site.address("offramp_site");
}

tree function_site(tree function) {
  table<offramp_site> site = new_site(function, DECL_SOURCE_LOCATION(function));
  SET(site, offramp_site, last_line, DECL_SOURCE_LINE(function));
  return site.address("offramp_site");
}

} // namespace offramp
