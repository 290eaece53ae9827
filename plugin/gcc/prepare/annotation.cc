/* The table of loop annotations, and the marker calls that refer to it.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/prepare/annotation.h"

// clang-format off
#include "gimple.h"
#include "gimple-iterator.h"
// clang-format on

#include "gcc/trees/code.h"
#include "gcc/trees/statements.h"

namespace offramp {

static std::vector<loop_annotation> annotations;
static std::set<tree> marker_functions;

int add_loop_annotation(const loop_annotation &loop) {
  annotations.push_back(loop);
  return (int)annotations.size() - 1;
}

/* The standard type that GIMPLE does not tell from TYPE. */
static tree marker_type(tree type) {
  if (POINTER_TYPE_P(type))
    return ptr_type_node;
  if (TREE_CODE(type) == BOOLEAN_TYPE)
    return boolean_type_node;
  return lang_hooks.types.type_for_mode(TYPE_MODE(type), TYPE_UNSIGNED(type));
}

static tree marker_function(tree type) {
  std::string name = std::string("__offramp_mark_") + get_tree_code_name(TREE_CODE(type)) +
                     (TYPE_UNSIGNED(type) ? "_u" : "_") + GET_MODE_NAME(TYPE_MODE(type));
  std::vector<tree> parameters = {word_type(), word_type(), type};
  if (POINTER_TYPE_P(type))
    parameters.push_back(word_type());
  tree function = runtime_function(name.c_str(), type, parameters);
  DECL_IS_NOVOPS(function) = 1;
  marker_functions.insert(function);
  return function;
}

tree build_loop_marker(int loop, int reduction, tree value, tree count) {
  tree type = marker_type(TREE_TYPE(value));
  tree arguments[] = {word(loop), word(reduction), fold_convert(type, value), count};
  tree call = build_call_expr_loc_array(annotations[loop].at, marker_function(type), count ? 4 : 3,
                                        arguments);
  return fold_convert(TREE_TYPE(value), call);
}

bool is_loop_marker(tree function) {
  return marker_functions.count(function);
}

bool read_loop_marker(const gimple *statement, loop_marker *marker) {
  if (!is_loop_marker(callee_of(statement)))
    return false;
  int64_t reduction = tree_to_shwi(gimple_call_arg(statement, 1));
  marker->loop = &annotations[tree_to_shwi(gimple_call_arg(statement, 0))];
  marker->reduction = reduction < 0 ? nullptr : &marker->loop->reductions[reduction];
  marker->value = gimple_call_arg(statement, 2);
  marker->count = gimple_call_num_args(statement) > 3 ? gimple_call_arg(statement, 3) : NULL_TREE;
  return true;
}

/* A test is a marker of no loop, whose VALUE is the answer for other host code. */
enum test { copy_test, callee_test };

static tree build_test(location_t at, test which) {
  return build_call_expr_loc(at, marker_function(integer_type_node), 3, word(-1), word(which),
                             integer_zero_node);
}

static bool is_test(const gimple *call) {
  return integer_minus_onep(gimple_call_arg(call, 0));
}

tree build_copy_test(location_t at) {
  return build_test(at, copy_test);
}

tree build_callee_test(location_t at) {
  return build_test(at, callee_test);
}

/* Replaces each marker of the current function by its VALUE_OF, unless that is null. */
static void replace_markers(tree (*value_of)(const gimple *)) {
  for (gimple *call : statements_in(cfun->decl)) {
    if (!is_loop_marker(callee_of(call)) || !value_of(call))
      continue;
    tree result = gimple_call_lhs(call);
    gimple *copy = result ? gimple_build_assign(result, value_of(call)) : gimple_build_nop();
    gimple_stmt_iterator at = gsi_for_stmt(call);
    gsi_replace(&at, copy, false);
  }
}

void answer_copy_tests() {
  replace_markers([](const gimple *call) { return is_test(call) ? integer_one_node : NULL_TREE; });
}

void answer_callee_tests() {
  replace_markers([](const gimple *call) {
    return is_test(call) && tree_to_shwi(gimple_call_arg(call, 1)) == callee_test ? integer_one_node
                                                                                  : NULL_TREE;
  });
}

void remove_loop_markers() {
  replace_markers([](const gimple *call) { return gimple_call_arg(call, 2); });
}

} // namespace offramp
