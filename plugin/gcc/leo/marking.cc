/* Which declarations are for the device too: `target(mic)` and `offload_attribute`.
   SPDX-License-Identifier: GPL-3.0-or-later

   C++ lexes the whole unit before it parses any, so pragmas apply by place. */
#include "gcc/leo/marking.h"

#include "gcc/capture/translate.h"
#include "gcc/plugin.h"

namespace offramp {
namespace {

struct change {
  location_t at;
  bool is_on;
};
std::vector<change> changes;
std::vector<bool> pushed;
bool has_attribute;

/* Such places are numbered in the order in which they were read. */
location_t place_in_file(location_t at) {
  return LOCATION_LOCUS(
      linemap_resolve_location(line_table, at, LRK_MACRO_EXPANSION_POINT, nullptr));
}

bool is_in_marked_range(tree declaration) {
  const location_t at = place_in_file(DECL_SOURCE_LOCATION(declaration));
  for (size_t i = changes.size(); i-- > 0;)
    if (changes[i].at <= at)
      return changes[i].is_on;
  return options.marks_all;
}

bool is_in_marked_class(tree declaration) {
  tree scope = DECL_CONTEXT(declaration);
  if (!scope || !TYPE_P(scope) || !TYPE_NAME(scope) || !DECL_P(TYPE_NAME(scope)))
    return false;
  return lookup_attribute(OFFRAMP_TARGET_ATTRIBUTE, TYPE_ATTRIBUTES(scope)) ||
         is_marked(TYPE_NAME(scope));
}

/* In `int *ATTRIBUTE f()` it is meant for the declaration, not for the pointer's type. */
tree on_attribute(tree *node, tree name, tree arguments, int flags, bool *is_dropped) {
  has_attribute = true;
  *is_dropped = TYPE_P(*node) && !(RECORD_OR_UNION_TYPE_P(*node) &&
                                   (flags & static_cast<int>(ATTR_FLAG_TYPE_IN_PLACE)));
  const int more_follows = ATTR_FLAG_DECL_NEXT | ATTR_FLAG_FUNCTION_NEXT | ATTR_FLAG_ARRAY_NEXT;
  return *is_dropped && (flags & more_follows) ? build_tree_list(name, arguments) : NULL_TREE;
}

void register_target_attribute(void * /*unused*/, void * /*unused*/) {
  static const attribute_spec attribute = {
      OFFRAMP_TARGET_ATTRIBUTE, 0, 0, false, false, false, false, on_attribute, nullptr};
  register_attribute(&attribute);
}

/* As an attribute, the mark passes to a definition that stands elsewhere. */
void on_declaration(void *data, void * /*unused*/) {
  tree declaration = static_cast<tree>(data);
  if (!changes.empty() && VAR_OR_FUNCTION_DECL_P(declaration) && is_marked(declaration))
    DECL_ATTRIBUTES(declaration) = tree_cons(get_identifier(OFFRAMP_TARGET_ATTRIBUTE), NULL_TREE,
                                             DECL_ATTRIBUTES(declaration));
}

} // namespace

void start_marking() {
  on_event(PLUGIN_ATTRIBUTES, register_target_attribute);
  on_event(PLUGIN_FINISH_DECL, on_declaration);
}

void note_marking(const directive *marking) {
  bool is_on = marking->marking.is_on;
  if (marking->marking.pushes)
    pushed.push_back(changes.empty() ? options.marks_all : changes.back().is_on);
  if (marking->marking.pops) {
    if (pushed.empty())
      return error_at(marking->at, "this %<pop%> has no %<push%>");
    is_on = pushed.back();
    pushed.pop_back();
  }
  changes.push_back({place_in_file(marking->at), is_on});
}

bool has_offload_code() {
  const std::vector<const directive *> &all = all_directives();
  return options.offload != offload_default::none &&
         (has_attribute || options.marks_all || !changes.empty() ||
          std::any_of(all.begin(), all.end(), dir_is_offload));
}

bool is_marked(tree declaration) {
  if (options.offload == offload_default::none || DECL_IN_SYSTEM_HEADER(declaration) ||
      (DECL_ARTIFICIAL(declaration) && TREE_CODE(declaration) != TYPE_DECL))
    return false;
  return lookup_attribute(OFFRAMP_TARGET_ATTRIBUTE, DECL_ATTRIBUTES(declaration)) ||
         is_in_marked_range(declaration) || is_in_marked_class(declaration);
}

const directive *marking_of(tree function) {
  static directive routine;
  routine.construct = DIR_ROUTINE;
  routine.name = "target(mic)";
  bool is_main = DECL_NAME(function) && MAIN_NAME_P(DECL_NAME(function));
  return !is_main && is_marked(function) ? &routine : nullptr;
}

} // namespace offramp
