/* What the runtime's reports say about where a directive stands.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/site.h"

#include "gcc/file-names.h"
#include "gcc/syntax.h"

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

static tree site_of(tree holder, const expanded_location &place, std::vector<tree> details) {
  const char *function = holder ? lang_hooks.decl_printable_name(holder, 1) : "";
  details.insert(details.begin(), {string_pointer(place.file ? embedded_name(place.file) : ""),
                                   string_pointer(function), word(place.line)});
  vec<constructor_elt, va_gc> *fields = nullptr;
  for (tree field : details) {
    tree index = size_int(vec_safe_length(fields));
    CONSTRUCTOR_APPEND_ELT(fields, index, fold_convert(ptr_type_node, field));
  }
  tree value = build_constructor(build_array_type_nelts(ptr_type_node, fields->length()), fields);
  TREE_CONSTANT(value) = TREE_STATIC(value) = 1;
  return address_of(static_constant("offramp_site", value));
}

tree site_address(const marker &mark) {
  const expanded_location place = expand_location(mark.at);
  return site_of(current_function_decl, place,
                 {word(construct_of(mark.directive)), word(last_line(mark.body, place)),
                  word(loop_lines[mark.directive])});
}

tree function_site(tree function) {
  const expanded_location place = expand_location(DECL_SOURCE_LOCATION(function));
  return site_of(function, place, {word(0), word(place.line), word(0)});
}

} // namespace offramp
