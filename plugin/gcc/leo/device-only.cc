/* Refuses device code that `#ifdef __MIC__` would make vanish.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/leo/marking.h"

#include "cgraph.h"

#include "directive/conditional.h"
#include "gcc/capture/tokens.h"
#include "gcc/leo/device-only.h"
#include "gcc/prepare/region.h"
#include "gcc/trees/file-names.h"
#include "gcc/trees/places.h"

namespace offramp {
namespace {

using place = std::pair<std::string, size_t>;

decltype(cpp_callbacks::used_undef) chained;
std::set<place> tests; /* those that were not skipped themselves */

void on_undefined(cpp_reader *reader, location_t at, cpp_hashnode *macro) {
  if (chained)
    chained(reader, at, macro);
  for (const char *const *name = dir_device_macros; *name; name++)
    if (strcmp(*name, text_of(macro)) == 0) {
      tests.emplace(LOCATION_FILE(at), LOCATION_LINE(at));
      macro->flags &= ~NODE_USED; /* or libcpp would report the first alone */
    }
}

/* Preprocessed input has no macros left, but it shows which lines were kept. */
decltype(cpp_callbacks::line_change) chained_line;
std::vector<location_t> kept_lines;

void on_kept_line(cpp_reader *reader, const cpp_token *first, int in_macro_arguments) {
  if (chained_line)
    chained_line(reader, first, in_macro_arguments);
  kept_lines.push_back(first->src_loc);
}

/* A user who defines the macro wants that code. */
bool is_compiled(const char *path, const dir_conditional &code) {
  return cpp_macro_p(identifier_node(code.macro)) ||
         std::any_of(kept_lines.begin(), kept_lines.end(), [&](location_t at) {
           const expanded_location kept = expand_location(at);
           const auto line = static_cast<size_t>(kept.line);
           return line > code.line && line < code.end && strcmp(kept.file, path) == 0;
         });
}

const dir_file &file_named(const char *path) {
  static std::map<std::string, dir_file> files;
  if (!files.count(path))
    files[path] = dir_read_file(path);
  return files[path];
}

void check_lines(location_t start, size_t last) {
  static std::set<place> reported;
  const char *path = LOCATION_FILE(start);
  for (dir_conditional found = {};
       (found = dir_lone_conditional(&file_named(path), LOCATION_LINE(start), found.line, last))
           .line;) {
    if (is_compiled(path, found) || (found.is_nested && !tests.count({path, found.line})) ||
        !reported.insert({path, found.line}).second)
      continue;
    const location_t at = users_location({embedded_name(path), static_cast<int>(found.line), 1});
    error_at(at, "the code under %qs has no %<#else%>, so the device would skip it", found.macro);
    inform(at,
           "%qs promises the intrinsics of Knights Corner, so it is not defined; add an %<#else%> "
           "with portable code or, if this code is portable, remove the test",
           found.macro);
  }
}

bool has_text(location_t at) {
  return LOCATION_FILE(at) && !in_system_header_at(at) && file_named(LOCATION_FILE(at)).lines.count;
}

} // namespace

void watch_device_macros() {
  cpp_callbacks *callbacks = cpp_get_callbacks(parse_in);
  chained = callbacks->used_undef;
  callbacks->used_undef = on_undefined;
  chained_line = callbacks->line_change;
  if (cpp_get_options(parse_in)->preprocessed)
    callbacks->line_change = on_kept_line;
}

void check_device_only_code() {
  if (!has_offload_code())
    return;
  for (const compute_region &region : compute_regions())
    if (region.construct == IR_OFFLOAD && has_text(region.at))
      check_lines(region.at, dir_end_of_statement(&file_named(LOCATION_FILE(region.at)),
                                                  LOCATION_LINE(region.at)));
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node) {
    const location_t start = DECL_SOURCE_LOCATION(node->decl);
    if (original_of(node->decl) == node->decl && device_copy_of(node->decl) &&
        !DECL_ARTIFICIAL(node->decl) && has_text(start))
      check_lines(start, LOCATION_LINE(node->get_fun()->function_end_locus));
  }
}

} // namespace offramp
