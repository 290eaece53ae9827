/* Brings the kernel compiler's places and remarks back into GCC.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/report.h"

#include "gcc/file-names.h"
#include "gcc/plugin.h"

namespace offramp {
namespace {

using remark_list = std::vector<const ir_remark *>;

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
    if (remark->kind == IR_REMARK_INFO || !said.emplace(key_of(remark->at), remark->text).second)
      continue;
    if (remark->kind == IR_REMARK_ERROR)
      error_at(new_location(remark->at, false), "%s", remark->text);
    else
      warning_at(new_location(remark->at, false), 0, "%s", remark->text);
  }
}

/* As pgcc -Minfo=accel: the schedule of a loop sits four columns deeper than other remarks. */
void print_info(const std::string &function, const remark_list &remarks) {
  fprintf(stderr, "%s:\n", function.c_str());
  int line = -1, width = 0;
  for (const ir_remark *remark : remarks) {
    bool is_schedule = strncmp(remark->text, "#pragma", strlen("#pragma")) == 0;
    if (remark->at.line == line && !is_schedule) {
      fprintf(stderr, "%*s  %s\n", width, "", remark->text);
      continue;
    }
    line = remark->at.line;
    width = is_schedule ? 11 : 7;
    fprintf(stderr, "%*d, %s\n", width, line, remark->text);
  }
}

void report_info(const ir_unit *unit) {
  std::vector<std::string> functions;
  std::map<std::string, remark_list> by_function;
  IR_EACH (remark, unit->remarks) {
    if (remark->kind != IR_REMARK_INFO)
      continue;
    std::string function = remark->user_function ? remark->user_function : main_input_filename;
    if (by_function[function].empty())
      functions.push_back(function);
    by_function[function].push_back(remark);
  }
  std::stable_sort(functions.begin(), functions.end(),
                   [&](const std::string &a, const std::string &b) {
                     return by_function[a][0]->at.line < by_function[b][0]->at.line;
                   });
  for (const std::string &function : functions)
    print_info(function, by_function[function]);
}

} // namespace

location_t generated_location(const ir_location &at) {
  static std::map<std::string, location_t> known;
  location_t &location = known[key_of(at)];
  if (!location)
    location = new_location(at, true);
  return location;
}

void report_remarks(const ir_unit *unit) {
  if (options.info)
    report_info(unit);
  report_diagnostics(unit);
}

} // namespace offramp
