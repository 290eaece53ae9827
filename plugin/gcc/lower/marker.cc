/* Recognises the code that stands for a directive in a parsed function.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/lower/marker.h"

#include "gcc/capture/translate.h"
#include "gcc/trees/front-end.h"
#include "gcc/trees/syntax.h"

namespace offramp {
namespace {

bool calls_marker(tree node) {
  return is_named(callee_of(node), OFFRAMP_MARKER) && call_expr_nargs(node) > 0;
}

tree wrapped_expression(tree node) {
  if (TREE_CODE(node) == COND_EXPR && c_dialect_cxx())
    return COND_EXPR_ELSE(node);
  bool wraps =
      TREE_CODE(node) == CLEANUP_POINT_EXPR || TREE_CODE(node) == EXPR_STMT || CONVERT_EXPR_P(node);
  return wraps ? TREE_OPERAND(node, 0) : NULL_TREE;
}

/* In C++ the call was a full expression; now each operand is one. */
tree own_expression(tree operand) {
  if (!c_dialect_cxx() || !TREE_SIDE_EFFECTS(operand))
    return operand;
  return build1(CLEANUP_POINT_EXPR, TREE_TYPE(operand), operand);
}

} // namespace

int64_t marker::constant(dir_operand number) const {
  return tree_to_shwi(integer_constant(operand(number)));
}

unsigned marker::loop_count() const {
  const dir_clause *collapse = dir_find(directive, DIR_CLAUSE_COLLAPSE);
  const dir_clause *tile = dir_find(directive, DIR_CLAUSE_TILE);
  return std::max<unsigned>(collapse ? constant(collapse->values.items[0]) : 1,
                            tile ? tile->values.count : 1);
}

tree marker_call(tree statement) {
  while (statement && wrapped_expression(statement))
    statement = wrapped_expression(statement);
  return statement && calls_marker(statement) ? statement : NULL_TREE;
}

const directive *directive_called(tree node) {
  return node && calls_marker(node) ? numbered_directive(CALL_EXPR_ARG(node, 0)) : nullptr;
}

const directive *directive_of(tree statement) {
  if (TREE_CODE(statement) != SWITCH_STMT)
    return nullptr;
  return directive_called(marker_call(SWITCH_STMT_COND(statement)));
}

tree *marked_body(tree statement) {
  return &SWITCH_STMT_BODY(statement);
}

bool read_marker(tree statement, marker *mark) {
  bool has_body = TREE_CODE(statement) == SWITCH_STMT;
  tree call = marker_call(has_body ? SWITCH_STMT_COND(statement) : statement);
  const directive *directive = directive_called(call);
  if (!directive)
    return false;
  *mark = {directive,
           static_cast<location_t>(directive->at),
           has_body ? *marked_body(statement) : NULL_TREE,
           {}};
  for (int i = 1; i < call_expr_nargs(call); i++)
    mark->operands.push_back(own_expression(CALL_EXPR_ARG(call, i)));
  return true;
}

std::vector<marker> markers_in(tree statement) {
  std::vector<marker> marks;
  visit(statement, [&](tree node) {
    marker mark;
    const directive *called = directive_called(node);
    if ((directive_of(node) || (called && !dir_has_statement(called))) && read_marker(node, &mark))
      marks.push_back(mark);
    return true;
  });
  return marks;
}

bool holds_compute_construct(tree statement) {
  return contains(statement, [](tree node) {
    return directive_of(node) && dir_is_compute(directive_of(node));
  });
}

void for_each_listed(const marker &mark, dir_clause_kind kind,
                     const std::function<void(const dir_clause *, const dir_variable *)> &visitor) {
  IR_EACH (clause, mark.directive->clauses) {
    if (clause->kind == kind)
      IR_EACH (variable, clause->variables) {
        visitor(clause, variable);
      }
  }
}

} // namespace offramp
