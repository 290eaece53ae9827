/* Finds the location and the operation in the statement of an `atomic` construct.
   SPDX-License-Identifier: GPL-3.0-or-later

   The front ends have already turned `x op= e` into an assignment, added conversions, saved side
   effects and, in C, folded.  So any assignment whose value mentions its target is an update. */
#include "gcc/outline/atomic-form.h"

namespace offramp {

/* The outermost assignment or increment that EXPRESSION comes to, or null. */
static tree change_in(tree expression) {
  expression = unconverted(expression);
  if (modified_by(expression))
    return expression;
  switch (TREE_CODE(expression)) {
  case COMPOUND_EXPR: /* A saved operand comes first, and a bool's old value last. */
    if (tree change = change_in(TREE_OPERAND(expression, 1)))
      return change;
    /* Fall through. */
  case SAVE_EXPR:
  case NE_EXPR:
  case COMPLEX_EXPR:
  case REALPART_EXPR:
    return change_in(TREE_OPERAND(expression, 0));
  default:
    return NULL_TREE;
  }
}

/* The lvalue that the assignment CHANGE copies, or null. */
static tree copied_by(tree change) {
  if (!change || TREE_CODE(change) != MODIFY_EXPR)
    return NULL_TREE;
  tree value = unconverted(TREE_OPERAND(change, 1));
  while (TREE_CODE(value) == SAVE_EXPR ||
         ((TREE_CODE(value) == NE_EXPR || TREE_CODE(value) == COMPLEX_EXPR) &&
          initializer_zerop(TREE_OPERAND(value, 1))))
    value = unconverted(TREE_OPERAND(value, 0));
  return is_variable(value) || REFERENCE_CLASS_P(value) ? value : NULL_TREE;
}

static bool is_update(tree change) {
  if (!change || TREE_CODE(change) != MODIFY_EXPR)
    return change;
  tree value = TREE_OPERAND(change, 1), target = modified_by(change);
  /* What `x *= 0`, `x |= -1` and the increment of a bool are folded to. */
  if (!c_dialect_cxx() && (integer_zerop(value) || integer_all_onesp(value)))
    return true;
  return contains(value, [&](tree part) { return same_object(part, target); });
}

/* Whether CAPTURE is `v = x`, for the `x` that CHANGE changes without looking at `v`. */
static bool is_capture_of(tree capture, tree change) {
  tree copied = copied_by(capture);
  return copied && change && same_object(copied, modified_by(change)) &&
         !count_mentions(change, modified_by(capture));
}

static tree captured_change(const std::vector<tree> &statements) {
  tree first = change_in(statements[0]);
  if (statements.size() == 1) {
    if (!first || TREE_CODE(first) != MODIFY_EXPR)
      return NULL_TREE;
    /* C++ evaluates the value ahead of the assignment. */
    tree value = unconverted(TREE_OPERAND(first, 1));
    visit(statements[0], [&](tree part) {
      if (TREE_CODE(part) == TARGET_EXPR && TARGET_EXPR_SLOT(part) == value)
        value = TARGET_EXPR_INITIAL(part);
      return true;
    });
    tree inner = change_in(value);
    return is_update(inner) ? inner : NULL_TREE;
  }
  tree second = change_in(statements[1]);
  if (is_capture_of(first, second))
    return second;
  return is_capture_of(second, first) && is_update(first) ? first : NULL_TREE;
}

static const char *expected_form(dir_clause_kind kind) {
  switch (kind) {
  case DIR_CLAUSE_READ:
    return "v = x;";
  case DIR_CLAUSE_WRITE:
    return "x = expr;";
  case DIR_CLAUSE_CAPTURE:
    return "v = x op= expr; or { v = x; x op= expr; }";
  default:
    return "x op= expr;";
  }
}

static dir_clause_kind kind_of(const directive *directive) {
  for (dir_clause_kind kind : {DIR_CLAUSE_READ, DIR_CLAUSE_WRITE, DIR_CLAUSE_CAPTURE})
    if (dir_find(directive, kind))
      return kind;
  return DIR_CLAUSE_UPDATE;
}

static void match(dir_clause_kind kind, atomic_form *form) {
  size_t count = form->statements.size();
  if (count != 1 && (count != 2 || kind != DIR_CLAUSE_CAPTURE))
    return;
  tree change = change_in(form->statements[0]);
  if (kind == DIR_CLAUSE_READ) {
    form->location = copied_by(change);
    return;
  }
  if (kind == DIR_CLAUSE_CAPTURE)
    form->change = captured_change(form->statements);
  else if (kind == DIR_CLAUSE_WRITE ? change && TREE_CODE(change) == MODIFY_EXPR
                                    : is_update(change))
    form->change = change;
  form->location = form->change ? modified_by(form->change) : NULL_TREE;
}

bool read_atomic_form(const marker &mark, atomic_form *form) {
  dir_clause_kind kind = kind_of(mark.directive);
  *form = {statements_of(mark.body), NULL_TREE, NULL_TREE,
           kind == DIR_CLAUSE_READ || kind == DIR_CLAUSE_CAPTURE};
  match(kind, form);
  location_t at =
      form->statements.empty() ? mark.at : EXPR_LOC_OR_LOC(form->statements[0], mark.at);
  if (!form->location) {
    error_at(at, "this %<atomic%> construct needs a statement such as %qs", expected_form(kind));
    return false;
  }
  if (!is_scalar(TREE_TYPE(form->location))) {
    error_at(at, "%<atomic%> needs a scalar, not %qT", TREE_TYPE(form->location));
    return false;
  }
  return true;
}

} // namespace offramp
