/* Which variables may still be read, worked out on GENERIC.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/outline/liveness.h"

#include "gcc/lower/marker.h"
#include "gcc/outline/access.h"

namespace offramp {
namespace {

/* Walks backwards, turning what is live after each statement into what is live before it. */
class backward_flow {
public:
  std::map<const directive *, variable_set> after_regions;

  variable_set solve(tree body) {
    variable_set live;
    do {
      changed = false;
      live.clear();
      step(body, live);
    } while (changed);
    return live;
  }

private:
  /* What is live at each label and at the head of each loop, as far as is known yet. */
  std::map<tree, variable_set> joins;
  bool changed = false;
  variable_set at_break, at_continue, at_cases;
  /* Whether the statement at hand runs whenever the one after it does. */
  bool certain = true;

  static void add(variable_set &to, const variable_set &from) {
    to.insert(from.begin(), from.end());
  }

  static void add_reads(tree node, variable_set &live) {
    for (const access &each : accesses_in(node))
      if (each.how != use::write || each.reference != each.variable)
        live.insert(each.variable);
  }

  void join(tree place, const variable_set &live) {
    variable_set &known = joins[place];
    size_t before = known.size();
    add(known, live);
    changed |= known.size() != before;
  }

  void jump(const variable_set &there, variable_set &live) const {
    if (certain)
      live.clear();
    add(live, there);
  }

  void step_children(tree node, variable_set &live) {
    std::vector<tree> children;
    for_each_child(node, [&](tree *child) { children.push_back(*child); });
    for (size_t i = children.size(); i--;)
      step(children[i], live);
  }

  /* For control flow that is not modelled: all that NODE reads is live throughout. */
  void step_opaque(tree node, variable_set &live) {
    add_reads(node, live);
    if (!contains(node, [](tree part) { return STATEMENT_CLASS_P(part); }))
      return;
    bool was_certain = certain;
    certain = false;
    step_children(node, live);
    certain = was_certain;
  }

  void step_assignment(tree node, variable_set &live) {
    tree target = modified_by(node);
    if (!is_variable(target))
      return step_opaque(node, live);
    if (certain)
      live.erase(target);
    step(TREE_OPERAND(node, 1), live);
  }

  void step_branch(tree node, variable_set &live) {
    variable_set otherwise = live;
    step(TREE_OPERAND(node, 1), live);
    step(TREE_OPERAND(node, 2), otherwise);
    add(live, otherwise);
    step(TREE_OPERAND(node, 0), live);
  }

  void step_loop(tree loop, tree body, tree increment, variable_set &live) {
    variable_set outer_break = at_break, outer_continue = at_continue;
    at_break = live;
    live = joins[loop];
    step(increment, live);
    at_continue = live;
    step(body, live);
    variable_set at_body = live;
    add(live, at_break);
    for_each_child(loop, [&](tree *child) {
      if (*child != body && *child != increment)
        step_opaque(*child, live);
    });
    join(loop, live);
    if (TREE_CODE(loop) == DO_STMT)
      live = at_body;
    at_break = outer_break;
    at_continue = outer_continue;
  }

  void step_switch(tree node, variable_set &live) {
    variable_set outer_break = at_break, outer_cases = at_cases;
    at_break = at_cases = live;
    step(SWITCH_STMT_BODY(node), live);
    live = at_cases;
    step(SWITCH_STMT_COND(node), live);
    at_break = outer_break;
    at_cases = outer_cases;
  }

  /* Under a directive an assignment may go to a private copy, which ends no life. */
  void step_directive(tree node, const directive *directive, variable_set &live) {
    if (dir_is_compute(directive))
      add(after_regions[directive], live);
    variable_set after = live;
    step(*marked_body(node), live);
    if (runs_on_device(directive))
      add(live, after);
    add_reads(SWITCH_STMT_COND(node), live);
  }

  void step_goto(tree destination, variable_set &live) {
    if (TREE_CODE(destination) == LABEL_DECL)
      return jump(joins[destination], live);
    for (const auto &each : joins)
      add(live, each.second);
    add_reads(destination, live);
  }

  void step(tree node, variable_set &live) {
    if (!node)
      return;
    switch (TREE_CODE(node)) {
    case STATEMENT_LIST:
    case BIND_EXPR:
    case EXPR_STMT:
    case CLEANUP_POINT_EXPR:
    case COMPOUND_EXPR:
    case NOP_EXPR:
    case CONVERT_EXPR:
    case CLEANUP_STMT: /* A cleanup reaches its variable by address. */
    case TRY_FINALLY_EXPR:
    case MUST_NOT_THROW_EXPR:
      return step_children(node, live);
    case MODIFY_EXPR:
    case INIT_EXPR:
      return step_assignment(node, live);
    case DECL_EXPR:
      if (certain)
        live.erase(DECL_EXPR_DECL(node));
      return step_children(node, live);
    case COND_EXPR:
    case IF_STMT:
      return step_branch(node, live);
    case FOR_STMT:
      return step_loop(node, FOR_BODY(node), FOR_EXPR(node), live);
    case WHILE_STMT:
      return step_loop(node, WHILE_BODY(node), NULL_TREE, live);
    case DO_STMT:
      return step_loop(node, DO_BODY(node), NULL_TREE, live);
    case SWITCH_STMT:
      if (const directive *directive = directive_of(node))
        return step_directive(node, directive, live);
      return step_switch(node, live);
    case CASE_LABEL_EXPR:
      return add(at_cases, live);
    case LABEL_EXPR:
      return join(LABEL_EXPR_LABEL(node), live);
    case GOTO_EXPR:
      return step_goto(GOTO_DESTINATION(node), live);
    case BREAK_STMT:
    case CONTINUE_STMT:
      return step_loop_jump(node, live);
    default:
      return step_opaque(node, live);
    }
  }

  void step_loop_jump(tree node, variable_set &live) {
    /* GCC 15 lets these name an outer loop. */
    if (TREE_OPERAND_LENGTH(node) && TREE_OPERAND(node, 0))
      return add(live, variables_in(DECL_SAVED_TREE(current_function_decl)));
    jump(TREE_CODE(node) == BREAK_STMT ? at_break : at_continue, live);
  }
};

} // namespace

variable_set live_before(tree statement) {
  return backward_flow().solve(statement);
}

std::map<const directive *, variable_set> live_after_regions(tree body) {
  backward_flow flow;
  flow.solve(body);
  return flow.after_regions;
}

} // namespace offramp
