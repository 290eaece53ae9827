/* Which static variables a device has its own instances of, and what they point to.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/prepare/statics.h"

#include "output.h"

#include "gcc/leo/marking.h"
#include "gcc/trees/names.h"

namespace offramp {
namespace {

/* A LEO device has its own guard for a function's static variable, and its own named locks. */
bool is_device_guard(tree variable) {
  return (name_starts_with(variable, "_ZGV") ||
          name_starts_with(variable, ".gomp_critical_user_")) &&
         has_offload_code();
}

bool points_to_variables(tree constant) {
  if (!DECL_INITIAL(constant) || !compute_reloc_for_constant(DECL_INITIAL(constant)) ||
      !has_offload_code())
    return false;
  const std::vector<tree> targets = initial_targets(constant);
  return std::any_of(targets.begin(), targets.end(),
                     [](tree target) { return VAR_P(target) && !TREE_READONLY(target); });
}

} // namespace

/* The library's own variables, such as stdout, and the compiler's have no place on a device.
   Constants are the same everywhere, but for addresses. */
bool may_be_on_device(tree decl) {
  return decl && VAR_P(decl) && is_global_var(decl) && !DECL_THREAD_LOCAL_P(decl) &&
         !DECL_HARD_REGISTER(decl) && (!DECL_ARTIFICIAL(decl) || is_device_guard(decl)) &&
         !DECL_IN_SYSTEM_HEADER(decl) &&
         (!TREE_READONLY(decl) || holds_data_pointer(decl) || points_to_variables(decl));
}

std::vector<tree> initial_targets(tree variable) {
  std::vector<tree> targets;
  auto collect = [](tree *node, int * /*unused*/, void *list) {
    if (VAR_OR_FUNCTION_DECL_P(*node))
      static_cast<std::vector<tree> *>(list)->push_back(*node);
    return NULL_TREE;
  };
  walk_tree(&DECL_INITIAL(variable), collect, &targets, nullptr);
  return targets;
}

bool holds_data_pointer(tree variable) {
  tree type = TREE_TYPE(variable);
  return POINTER_TYPE_P(type) && !FUNC_OR_METHOD_TYPE_P(TREE_TYPE(type));
}

} // namespace offramp
