/* Finds the directives in each parsed function and declaration, and has them lowered.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/lower/lower.h"

#include "gcc/plugin.h"

#include "cgraph.h"
#include "tree-nested.h"

#include "gcc/capture/translate.h"
#include "gcc/leo/initialiser.h"
#include "gcc/leo/instances.h"
#include "gcc/leo/offload.h"
#include "gcc/lower/check.h"
#include "gcc/lower/data.h"
#include "gcc/lower/declare.h"
#include "gcc/lower/inherit.h"
#include "gcc/lower/routine.h"
#include "gcc/lower/section.h"
#include "gcc/lower/site.h"
#include "gcc/outline/atomic.h"
#include "gcc/outline/loop.h"
#include "gcc/outline/openmp.h"
#include "gcc/outline/outline.h"
#include "gcc/outline/survey.h"
#include "gcc/remarks/remarks.h"
#include "gcc/trees/front-end.h"

namespace offramp {
namespace {

tree marker_function;

/* After an error of GCC's own, trees may have holes; they are still checked, but not lowered. */
int errors_of_lowering;

tree lower(const marker &mark) {
  switch (mark.directive->construct) {
  case DIR_PARALLEL:
  case DIR_KERNELS:
  case DIR_SERIAL:
    return lower_compute(mark);
  case DIR_OFFLOAD:
  case DIR_TRANSFER:
    return lower_offload(mark);
  case DIR_LOOP:
    return lower_loop(mark);
  case DIR_ATOMIC:
    return lower_atomic(mark);
  case DIR_DECLARE:
    declare_static_data(mark, true);
    return lower_data(mark);
  case DIR_DATA:
    return lower_data(mark);
  case DIR_HOST_DATA:
    return lower_host_data(mark);
  case DIR_ENTER_DATA:
    return lower_standalone(mark, "offramp_enter_data");
  case DIR_EXIT_DATA:
    return lower_standalone(mark, "offramp_exit_data");
  case DIR_UPDATE:
    return lower_standalone(mark, "offramp_update");
  case DIR_WAIT:
    return lower_standalone(mark, "offramp_wait");
  case DIR_INIT:
    return lower_device_directive(mark, "offramp_init");
  case DIR_SHUTDOWN:
    return lower_device_directive(mark, "offramp_shutdown");
  case DIR_SET:
    return lower_device_directive(mark, "offramp_set");
  case DIR_CACHE: /* a hint: schedules find reuse for themselves */
  case DIR_ROUTINE:
  case DIR_MARKING:
    break;
  }
  return build_empty_stmt(mark.at);
}

bool has_directives(tree *statement) {
  auto find = [](tree *node, int *, void *) { return directive_called(*node) ? *node : NULL_TREE; };
  return walk_tree_without_duplicates(statement, find, nullptr) != NULL_TREE;
}

/* OpenMP's `default(none)` would ask the user to list the variables that lowering adds. */
void share_by_default(tree *construct) {
  for (tree clause = OMP_TASKREG_CLAUSES(*construct); clause; clause = OMP_CLAUSE_CHAIN(clause))
    if (OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_DEFAULT &&
        OMP_CLAUSE_DEFAULT_KIND(clause) == OMP_CLAUSE_DEFAULT_NONE && has_directives(construct))
      OMP_CLAUSE_DEFAULT_KIND(clause) = OMP_CLAUSE_DEFAULT_SHARED;
}

tree lower_node(tree *node, int *descend, void * /*unused*/) {
  if (TREE_CODE(*node) == OMP_PARALLEL || TREE_CODE(*node) == OMP_TASK)
    share_by_default(node);
  marker mark;
  if (read_marker(*node, &mark)) {
    remark_on_data_clauses(mark);
    *node = lower(mark);
    *descend = 0;
  }
  return NULL_TREE;
}

/* The analyses of a nest take time as a power of its depth.  A directive is a `switch` here. */
void limit_nesting(tree outer, int depth) {
  const int deepest = 64;
  if (depth > deepest)
    fatal_error(EXPR_LOC_OR_LOC(outer, input_location),
                "loops, switches and directives are nested more than %d deep", deepest);
  visit(outer, [&](tree node) {
    if (node == outer || (!is_loop(node) && TREE_CODE(node) != SWITCH_STMT))
      return true;
    limit_nesting(node, depth + 1);
    return false;
  });
}

void lower_body(tree function) {
  limit_nesting(DECL_SAVED_TREE(function), 0);
  save_constexpr_body(function);
  drop_openmp_in_regions(DECL_SAVED_TREE(function));
  inherit_meanings(DECL_SAVED_TREE(function));
  if (!check_function(&DECL_SAVED_TREE(function)) || errorcount != errors_of_lowering) {
    /* GCC goes on after an error, and would warn about the code that stands for directives. */
    DECL_SAVED_TREE(function) = build_call_expr(builtin_decl_explicit(BUILT_IN_TRAP), 0);
    return;
  }
  survey_function(function);
  find_host_loops(DECL_SAVED_TREE(function));
  survey_instances(function);
  lower_directives(&DECL_SAVED_TREE(function));
  release_instances(function);
  save_parameter_bounds(function);
  forget_folded_expressions();
}

/* GCC announces only the outermost of GNU C's nested functions. */
void lower_function(tree function) {
  if (has_directives(&DECL_SAVED_TREE(function)))
    lower_body(function);
  cgraph_node *node = c_dialect_cxx() ? nullptr : cgraph_node::get(function);
  for (node = node ? first_nested_function(node) : nullptr; node;
       node = next_nested_function(node)) {
    push_cfun(DECL_STRUCT_FUNCTION(node->decl));
    lower_function(node->decl);
    pop_cfun();
  }
}

void on_function(void *data, void * /*unused*/) {
  tree function = static_cast<tree>(data);
  note_declaration(function);
  confine_initialiser(function);
  if (all_directives().empty())
    return;
  int earlier = errorcount;
  lower_function(function);
  errors_of_lowering += errorcount - earlier;
}

void on_declaration(void *data, void * /*unused*/) {
  tree declaration = static_cast<tree>(data);
  if (!DECL_P(declaration))
    return;
  allow_address(declaration);
  note_declaration(declaration);
}

void apply_declare(const directive *declare, tree arguments) {
  marker mark = {declare, static_cast<location_t>(declare->at), NULL_TREE, {}};
  if (is_parsing_block()) {
    add_parsed_call(mark.at, marker_function, arguments);
    return;
  }
  for (tree operand = TREE_CHAIN(arguments); operand; operand = TREE_CHAIN(operand))
    mark.operands.push_back(TREE_VALUE(operand));
  if (check_operands(mark) && check_declare(mark, false))
    declare_static_data(mark, false);
}

tree on_attribute(tree *node, tree /*unused*/, tree arguments, int /*unused*/, bool *is_dropped) {
  const directive *directive = numbered_directive(TREE_VALUE(arguments));
  *is_dropped = !directive || directive->construct != DIR_ROUTINE;
  if (directive && directive->construct == DIR_ROUTINE)
    apply_routine(directive, *node);
  else if (directive && directive->construct == DIR_DECLARE)
    apply_declare(directive, arguments);
  return NULL_TREE;
}

void register_attributes(void * /*unused*/, void * /*unused*/) {
  static const attribute_spec attribute = {
      OFFRAMP_ATTRIBUTE, 1, -1, false, false, false, false, on_attribute, nullptr};
  register_attribute(&attribute);
}

void declare_marker(void * /*unused*/, void * /*unused*/) {
  tree type = build_varargs_function_type_list(integer_type_node, integer_type_node, NULL_TREE);
  marker_function =
      keep_alive(add_builtin_function(OFFRAMP_MARKER, type, 0, NOT_BUILT_IN, nullptr, NULL_TREE));
  TREE_NOTHROW(marker_function) = 1;
}

} // namespace

void lower_directives(tree *statement) {
  walk_tree(statement, lower_node, nullptr, nullptr);
}

void start_lowering() {
  on_event(PLUGIN_ATTRIBUTES, register_attributes);
  on_event(PLUGIN_START_UNIT, declare_marker);
  on_event(PLUGIN_FINISH_DECL, on_declaration);
  on_event(PLUGIN_PRE_GENERICIZE, on_function);
  add_unit_pass("offramp_declare", PASS_POS_INSERT_BEFORE, "visibility", emit_static_data);
}

} // namespace offramp
