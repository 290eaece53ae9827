/* Brings the kernel compiler's places and remarks back into GCC.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/report.h"

#include "gcc/file-names.h"
#include "gcc/remarks.h"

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

std::string key_of(const ir_location &at) {
  return std::to_string(at.line) + ":" + std::to_string(at.column) + ":" + (at.file ? at.file : "");
}

/* Several targets, or instances of a template, can have the same thing to say. */
void report_diagnostics(const ir_unit *unit) {
  std::set<std::pair<std::string, std::string>> said;
  IR_EACH (remark, unit->remarks) {
    bool is_diagnostic = remark->kind == IR_REMARK_ERROR || remark->kind == IR_REMARK_WARNING;
    if (!is_diagnostic || !said.emplace(key_of(remark->at), remark->text).second)
      continue;
    if (remark->kind == IR_REMARK_ERROR)
      error_at(new_location(remark->at, false), "%s", remark->text);
    else
      warning_at(new_location(remark->at, false), 0, "%s", remark->text);
  }
}

} // namespace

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

void report_remarks(const ir_unit *unit) {
  add_remarks(unit);
  report_diagnostics(unit);
}

} // namespace offramp
