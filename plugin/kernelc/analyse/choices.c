/* Turns small branches into expressions.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "ir/flow.h"
#include "kernelc/analyse/normalise.h"

/* The statement that computes what ARM gives its last variable, if ARM does nothing else. */
static const struct ir_stmt *only_computation(ir_list arm) {
  if (!arm.count || arm.count > 2 || arm.items[0]->kind != IR_ASSIGN)
    return NULL;
  const struct ir_stmt *first = arm.items[0], *last = ir_last(arm);
  bool passes_it_on =
      last->kind == IR_ASSIGN && ir_is_var(last->value, first->dest) && first->dest->reads == 1;
  return first == last || passes_it_on ? first : NULL;
}

struct ir_stmt *choice_as_assignment(const struct ir_stmt *choice) {
  const struct ir_stmt *yes = only_computation(choice->body);
  const struct ir_stmt *no = only_computation(choice->orelse);
  if (!yes || !no)
    return NULL;
  struct ir_var *dest = ir_last(choice->body)->dest;
  if (dest != ir_last(choice->orelse)->dest || dest->assignments != 2)
    return NULL;
  struct ir_stmt *assignment = IR_NEW(struct ir_stmt);
  *assignment = *yes;
  assignment->dest = dest;
  assignment->value = ir_select(choice->condition, yes->value, no->value);
  return assignment;
}

static size_t size_of(const struct ir_expr *expr) {
  size_t size = 1;
  for (unsigned i = 0; i < ir_argument_count(expr); i++)
    size += size_of(expr->apply.args[i]);
  return size;
}

enum { LARGEST_EXPRESSION = 40, MOST_SPECULATED = 4 };

static bool may_speculate(const struct ir_stmt *stmt, struct ir_set unassigned) {
  return stmt->kind == IR_ASSIGN && stmt->dest->definition && !ir_set_has(unassigned, stmt->dest) &&
         !ir_expr_may_trap(stmt->value) && !ir_applies_class(stmt->value, IR_CLASS_MATH);
}

/* `if (a) { t = ...; if (b) { ...; jump; } }` is what && and || become.  With one test, the jump
   can give way to an `else`. */
static bool merge_tests(struct ir_stmt *outer, struct ir_set unassigned, ir_list *before) {
  if (outer->orelse.count || !outer->body.count || outer->body.count > MOST_SPECULATED + 1)
    return false;
  const struct ir_stmt *inner = ir_last(outer->body);
  if (inner->kind != IR_IF || inner->orelse.count || ir_falls_through(inner->body) ||
      size_of(inner->condition) > LARGEST_EXPRESSION)
    return false;
  ir_list between = ir_slice(outer->body, 0, outer->body.count - 1);
  IR_EACH (stmt, between)
    if (!may_speculate(stmt, unassigned))
      return false;
  IR_EACH (stmt, between)
    IR_PUSH(*before, stmt);
  outer->condition = ir_both(outer->condition, inner->condition);
  outer->body = inner->body;
  return true;
}

struct merging {
  struct ir_set unassigned;
  /* What comes from variables with several assignments.  A choice between those stays a branch, in
     which an arm that keeps the old value can become empty. */
  struct ir_set changing;
  bool changed;
};

static struct ir_stmt *as_select(const struct merging *m, const struct ir_stmt *choice) {
  struct ir_stmt *select = choice_as_assignment(choice);
  if (!select || ir_set_has(m->unassigned, select->dest) ||
      size_of(select->value) > LARGEST_EXPRESSION ||
      ir_expr_reads(choice->body.items[0]->value, m->changing) ||
      ir_expr_reads(choice->orelse.items[0]->value, m->changing))
    return NULL;
  return select;
}

static void merge_in(struct merging *m, ir_list *list) {
  ir_list merged = {0};
  IR_EACH (stmt, *list) {
    merge_in(m, &stmt->body);
    merge_in(m, &stmt->orelse);
    struct ir_stmt *select = stmt->kind == IR_IF ? as_select(m, stmt) : NULL;
    if (select) {
      ir_set_remove(&m->changing, select->dest);
      m->changed = true;
    } else if (stmt->kind == IR_IF) {
      m->changed |= merge_tests(stmt, m->unassigned, &merged);
    } else if (stmt->kind == IR_ASSIGN && ir_expr_reads(stmt->value, m->changing)) {
      ir_set_add(&m->changing, stmt->dest);
    }
    IR_PUSH(merged, select ? select : stmt);
  }
  *list = merged;
}

bool merge_choices(struct ir_function *function) {
  ir_index(function);
  struct merging m = {.unassigned = read_unassigned(function)};
  IR_EACH (var, function->vars)
    if (var->assignments > 1)
      ir_set_add(&m.changing, var);
  merge_in(&m, &function->body);
  return m.changed;
}
