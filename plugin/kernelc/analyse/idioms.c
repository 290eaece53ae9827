/* One form for each way to spell a running minimum, a maximum or a flag.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/analyse/normalise.h"
#include "kernelc/analyse/poly.h"
#include "kernelc/analyse/scalars.h"

/* EXPR, or the value that defined it if nothing that this reads has been assigned since. */
static struct ir_expr *spelled_out(struct ir_expr *expr, ir_list list, size_t at) {
  struct ir_set assigned = {0};
  while (expr->kind == IR_VAR && at--) {
    struct ir_stmt *earlier = list.items[at];
    ir_set_merge(&assigned, ir_assigned(ir_list_of(earlier)));
    if (!ir_set_has(assigned, expr->var))
      continue;
    bool unchanged = earlier->kind == IR_ASSIGN && !ir_expr_reads(earlier->value, assigned);
    return unchanged ? earlier->value : expr;
  }
  return expr;
}

/* The min or max that `TEST ? CHOSEN : OTHER` is, or null.  A strict comparison and a weak one
   differ only in which of two equal values they choose. */
static struct ir_expr *as_extreme(const struct ir_expr *test, struct ir_expr *chosen,
                                  struct ir_expr *other) {
  if (ir_applies(test, IR_NOT))
    return as_extreme(test->apply.args[0], other, chosen);
  bool greater = ir_applies(test, IR_GT) || ir_applies(test, IR_GE);
  if ((!greater && !ir_applies(test, IR_LT) && !ir_applies(test, IR_LE)) || chosen->type == IR_PTR)
    return NULL;
  struct ir_expr *const *sides = test->apply.args;
  if (ir_expr_equal(sides[0], other) && ir_expr_equal(sides[1], chosen))
    greater = !greater;
  else if (!ir_expr_equal(sides[0], chosen) || !ir_expr_equal(sides[1], other))
    return NULL;
  /* Equal floating values can still be zeros of different signs. */
  bool strict = ir_applies(test, IR_GT) || ir_applies(test, IR_LT);
  if (!strict && ir_is_float(chosen->type))
    return NULL;
  return ir_binary(greater ? IR_MAX : IR_MIN, chosen, other);
}

/* `if (x > m) m = x` */
static void recognise_branch(ir_list list, size_t at) {
  struct ir_stmt *branch = list.items[at];
  if (branch->orelse.count || branch->body.count != 1 || branch->body.items[0]->kind != IR_ASSIGN)
    return;
  struct ir_stmt *update = branch->body.items[0];
  struct ir_expr *extreme =
      as_extreme(spelled_out(branch->condition, list, at), update->value, ir_ref(update->dest));
  if (extreme)
    ir_become_assign(branch, update->dest, extreme);
}

/* `m = x > m ? x : m`, and `flag = found ? 1 : flag`, which must not look like a read of flag. */
static void recognise_choice(struct ir_function *function, ir_list list, size_t at) {
  struct ir_stmt *stmt = list.items[at];
  struct ir_var *dest = stmt->dest;
  struct ir_expr *const *args = stmt->value->apply.args;
  struct ir_expr *extreme = as_extreme(spelled_out(args[0], list, at), args[1], args[2]);
  if (extreme) {
    stmt->value = extreme;
  } else if (ir_is_var(args[1], dest) || ir_is_var(args[2], dest)) {
    bool kept_if_true = ir_is_var(args[1], dest);
    struct ir_expr *changes = kept_if_true ? ir_unary(IR_NOT, args[0]) : args[0];
    *stmt = (struct ir_stmt){IR_IF, stmt->at, .condition = changes};
    struct ir_builder b = {NULL, function, &stmt->body, stmt->at};
    ir_emit_assign(&b, dest, args[kept_if_true ? 2 : 1]);
  }
}

static void recognise_in(struct ir_function *function, ir_list list) {
  for (size_t at = 0; at < list.count; at++) {
    struct ir_stmt *stmt = list.items[at];
    recognise_in(function, stmt->body);
    recognise_in(function, stmt->orelse);
    if (stmt->kind == IR_IF)
      recognise_branch(list, at);
    else if (stmt->kind == IR_ASSIGN && ir_applies(stmt->value, IR_SELECT))
      recognise_choice(function, list, at);
  }
}

void recognise_idioms(struct ir_function *function) {
  recognise_in(function, function->body);
}
