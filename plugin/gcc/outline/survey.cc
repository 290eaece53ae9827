/* Gathers facts about a function's variables before lowering hides them.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/outline/survey.h"

#include "gcc/outline/access.h"
#include "gcc/outline/liveness.h"
#include "gcc/outline/region-context.h"

namespace offramp {

static struct {
  variable_set escaped, named_as_data, derived_from;
  std::map<const directive *, variable_set> live_after;
} facts;

static void note_outer_sizes(tree function) {
  auto add_sizes = [&](tree decl) {
    if (!is_variable(decl) && TREE_CODE(decl) != TYPE_DECL)
      return;
    for_each_size(TREE_TYPE(decl), [](tree *size) { add_outer_size(*size); });
  };
  for (tree parameter = DECL_ARGUMENTS(function); parameter; parameter = DECL_CHAIN(parameter))
    add_sizes(parameter);
  visit(DECL_SAVED_TREE(function), [&](tree node) {
    if (TREE_CODE(node) == DECL_EXPR)
      add_sizes(DECL_EXPR_DECL(node));
    const directive *directive = directive_of(node);
    return !directive || !runs_on_device(directive);
  });
}

static void note_data_clauses(tree call) {
  for (int i = 0; i < call_expr_nargs(call); i++) {
    tree operand = unconverted(CALL_EXPR_ARG(call, i));
    if (TREE_CODE(operand) == ADDR_EXPR && is_variable(bare(TREE_OPERAND(operand, 0))))
      facts.named_as_data.insert(bare(TREE_OPERAND(operand, 0)));
  }
}

static void note_assignment(tree target, tree value) {
  if (!value || INTEGRAL_TYPE_P(TREE_TYPE(target)) || FLOAT_TYPE_P(TREE_TYPE(target)))
    return;
  for (tree source : variables_in(value))
    if (source != target)
      facts.derived_from.insert(source);
}

static bool note_node(tree node) {
  const directive *directive = directive_called(node);
  if (directive && !runs_on_device(directive))
    note_data_clauses(node);
  else if (modified_by(node))
    note_assignment(modified_by(node), TREE_OPERAND(node, 1));
  else if (TREE_CODE(node) == DECL_EXPR && VAR_P(DECL_EXPR_DECL(node)))
    note_assignment(DECL_EXPR_DECL(node), DECL_INITIAL(DECL_EXPR_DECL(node)));
  return true;
}

void survey_function(tree function) {
  tree body = DECL_SAVED_TREE(function);
  facts = {};
  context = {};
  forget_outer_sizes();
  for (const access &each : accesses_in(body))
    if (each.how == use::address && !each.indirect)
      facts.escaped.insert(each.variable);
  visit(body, note_node);
  facts.live_after = live_after_regions(body);
  note_outer_sizes(function);
}

bool is_plain_local(tree variable) {
  return !is_global_var(variable) && !is_reference(variable) && !DECL_HAS_VALUE_EXPR_P(variable) &&
         !TREE_THIS_VOLATILE(variable) && !DECL_NONLOCAL(variable) &&
         !facts.escaped.count(variable);
}

bool is_named_as_data(tree variable) {
  return facts.named_as_data.count(variable);
}

bool is_live_after(const directive *region, tree variable) {
  auto live = facts.live_after.find(region);
  return live == facts.live_after.end() || live->second.count(variable);
}

bool has_derived_pointers(tree pointer) {
  return facts.derived_from.count(pointer);
}

} // namespace offramp
