/* The part of C++'s dynamic initialisation that a LEO device does again, for its own instances.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/leo/initialiser.h"

#include "gcc/leo/marking.h"
#include "gcc/outline/access.h"
#include "gcc/plugin.h"
#include "gcc/prepare/annotation.h"

namespace offramp {
namespace {

tree initialiser;
variable_set skipped;

/* The first of the program's variables that STATEMENT changes, or null. */
tree initialised_by(tree statement) {
  for (const access &each : accesses_in(statement))
    if (each.how != use::read && is_global_var(each.variable) && !DECL_ARTIFICIAL(each.variable))
      return each.variable;
  return NULL_TREE;
}

/* A device's memory may be gone by the time that destructors run. */
bool registers_destructor(tree statement) {
  const std::vector<tree> parts = statements_of(statement);
  tree callee = parts.size() == 1 ? callee_of(parts[0]) : NULL_TREE;
  return name_starts_with(callee, "__cxa_atexit") || name_starts_with(callee, "atexit");
}

/* Adds to HOST_ONLY the steps of *STATEMENT that the device skips.  Returns whether any is left. */
bool sort_steps(tree *statement, std::vector<tree *> &host_only) {
  if (TREE_CODE(*statement) == IF_STMT)
    return sort_steps(&TREE_OPERAND(*statement, 1), host_only);
  if (TREE_CODE(*statement) == STATEMENT_LIST || TREE_CODE(*statement) == BIND_EXPR) {
    bool has_steps = false;
    for_each_child(*statement, [&](tree *part) { has_steps |= sort_steps(part, host_only); });
    return has_steps;
  }
  tree variable = initialised_by(*statement);
  if (registers_destructor(*statement)) {
    host_only.push_back(statement);
    return false;
  }
  /* What initialises no variable of the program's sets a guard, or a temporary that one keeps. */
  if (variable && !is_marked(variable)) {
    host_only.push_back(statement);
    skipped.insert(keep_alive(variable));
  }
  return variable && is_marked(variable);
}

} // namespace

void confine_initialiser(tree function) {
  std::vector<tree *> host_only;
  if (!c_dialect_cxx() || !name_starts_with(function, "__static_initialization_and_destruction") ||
      initialiser || !has_offload_code() || !sort_steps(&DECL_SAVED_TREE(function), host_only))
    return;
  initialiser = keep_alive(function);
  for (tree *step : host_only) {
    const location_t at = DECL_SOURCE_LOCATION(function);
    *step = build3_loc(at, COND_EXPR, void_type_node, is_nonzero(build_copy_test(at)),
                       build_empty_stmt(at), *step);
  }
}

tree device_initialiser() {
  return initialiser;
}

bool is_left_uninitialised(tree variable) {
  return skipped.count(variable) != 0;
}

} // namespace offramp
