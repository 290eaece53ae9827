/* Converts between GCC's locations and the places of the kernel IR.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/trees/places.h"

#include "gcc/trees/file-names.h"

namespace offramp {
namespace {

location_t new_location(const ir_location &at, bool in_system_header) {
  if (!at.file)
    return UNKNOWN_LOCATION;
  line_table->trace_includes = false;
  linemap_add(line_table, LC_ENTER, in_system_header, path_of_embedded(at.file), at.line);
  linemap_line_start(line_table, at.line, at.column + 1);
  location_t location = linemap_position_for_column(line_table, at.column);
  linemap_add(line_table, LC_LEAVE, false, nullptr, 0);
  return location;
}

} // namespace

ir_location source_place(location_t at) {
  const expanded_location place = expand_location(at);
  return {place.file, place.line, place.column};
}

ir_location embedded_place(location_t at) {
  ir_location place = source_place(at);
  place.file = embedded_name(place.file);
  return place;
}

location_t users_call_site(location_t at) {
  for (tree block = LOCATION_BLOCK(at);
       block && TREE_CODE(block) == BLOCK && in_system_header_at(at);
       block = BLOCK_SUPERCONTEXT(block))
    if (inlined_function_outer_scope_p(block))
      at = BLOCK_SOURCE_LOCATION(block);
  return at;
}

std::string key_of(const ir_location &at) {
  return std::to_string(at.line) + ":" + std::to_string(at.column) + ":" + (at.file ? at.file : "");
}

location_t users_location(const ir_location &at) {
  return new_location(at, false);
}

location_t generated_location(const ir_location &at) {
  static std::map<std::string, location_t> known;
  location_t &location = known[key_of(at)];
  if (!location)
    location = new_location(at, true);
  return location;
}

} // namespace offramp
