/* What a floating-point minimum or maximum does once its running value is NaN.
   SPDX-License-Identifier: GPL-3.0-or-later

   A `reduction` clause allows any spelling, so the loop's body is evaluated rather than matched:
   with the running value NaN and every other value a number, can a number take its place? */
#include "kernelc/analyse/nans.h"
#include "kernelc/analyse/access.h"
#include "kernelc/analyse/normalise.h"
#include "kernelc/analyse/scalars.h"

enum truth { NO, MAYBE, YES };

struct trial {
  const struct ir_reduction *reduction;
  struct ir_set nans;
  bool skips, forgets;
};

bool is_nan_test(const struct ir_expr *expr) {
  return ir_applies(expr, IR_NE) && ir_expr_equal(expr->apply.args[0], expr->apply.args[1]);
}

static const struct ir_expr *defining_value(const struct ir_expr *expr) {
  const struct ir_stmt *definition = expr->kind == IR_VAR ? expr->var->definition : NULL;
  return definition && definition->kind == IR_ASSIGN ? definition->value : expr;
}

static enum truth truth_of(const struct trial *trial, const struct ir_expr *test);

static bool stays_nan(const struct trial *trial, const struct ir_expr *expr) {
  if (expr->kind != IR_APPLY)
    return ir_expr_reads(expr, trial->nans);
  struct ir_expr *const *args = expr->apply.args;
  if (expr->apply.op == IR_SELECT) {
    enum truth first = truth_of(trial, args[0]);
    return (first == NO || stays_nan(trial, args[1])) &&
           (first == YES || stays_nan(trial, args[2]));
  }
  if (expr->apply.op == IR_MIN || expr->apply.op == IR_MAX)
    return stays_nan(trial, args[1]);
  return expr->apply.op == IR_CONVERT && stays_nan(trial, args[0]);
}

static enum truth truth_of_comparison(const struct trial *trial, const struct ir_expr *test) {
  struct ir_expr *const *args = test->apply.args;
  if (stays_nan(trial, args[0]) || stays_nan(trial, args[1]))
    return ir_applies(test, IR_NE) ? YES : NO;
  if (ir_applies(test, IR_EQ) && ir_expr_equal(args[0], args[1]))
    return YES;
  return is_nan_test(test) ? NO : MAYBE;
}

static enum truth truth_of(const struct trial *trial, const struct ir_expr *test) {
  test = defining_value(test);
  if (test->kind == IR_INT)
    return test->integer ? YES : NO;
  if (test->kind != IR_APPLY || test->type != IR_BOOL)
    return MAYBE;
  enum ir_op op = test->apply.op;
  if (ir_op_class_of(op) == IR_CLASS_COMPARE)
    return truth_of_comparison(trial, test);
  enum truth of[3] = {MAYBE, MAYBE, MAYBE};
  for (unsigned a = 0; a < ir_op_operands(op); a++)
    of[a] = truth_of(trial, test->apply.args[a]);
  if (op == IR_AND || op == IR_OR)
    return (of[0] < of[1]) == (op == IR_AND) ? of[0] : of[1];
  if (op == IR_SELECT && (of[0] != MAYBE || of[1] == of[2]))
    return of[0] == YES ? of[1] : of[2];
  return op == IR_NOT ? YES - of[0] : MAYBE;
}

static bool calls_fmax_or_fmin(const struct ir_expr *value) {
  value = defining_value(value);
  return ir_applies(value, IR_CONVERT) ? calls_fmax_or_fmin(value->apply.args[0])
                                       : ir_applies(value, IR_FMAX) || ir_applies(value, IR_FMIN);
}

static void try_update(struct trial *trial, const struct ir_expr *value) {
  if (value && calls_fmax_or_fmin(value))
    trial->skips = true;
  else if (!value || !stays_nan(trial, value))
    trial->forgets = true;
}

/* Returns whether LIST surely jumps away. */
static bool try_list(struct trial *trial, ir_list list) {
  IR_EACH (stmt, list) {
    const struct ir_expr *value = stmt->kind == IR_ASSIGN ? stmt->value : NULL;
    if (stmt->dest == trial->reduction->var)
      try_update(trial, value);
    else if (value && stmt->dest->definition && stays_nan(trial, value))
      ir_set_add(&trial->nans, stmt->dest);
    enum truth taken = stmt->kind == IR_IF ? truth_of(trial, stmt->condition) : MAYBE;
    bool body_jumps = taken == NO || try_list(trial, stmt->body);
    bool other_jumps = taken == YES || try_list(trial, stmt->orelse);
    if (ir_is_jump(stmt) || (stmt->kind == IR_IF && body_jumps && other_jumps))
      return true;
  }
  return false;
}

static enum ir_nans nans_in_scalar(const struct ir_stmt *loop,
                                   const struct ir_reduction *reduction) {
  struct trial trial = {.reduction = reduction};
  ir_set_add(&trial.nans, reduction->var);
  try_list(&trial, loop->body);
  return trial.forgets ? IR_NANS_FORGOTTEN : trial.skips ? IR_NANS_SKIPPED : IR_NANS_KEPT;
}

static enum ir_nans nans_in_memory(const struct ir_stmt *loop,
                                   const struct ir_reduction *reduction) {
  ir_list statements = ir_flatten(loop->body);
  struct ir_set pointers = pointers_from(reduction->var, statements);
  IR_EACH (stmt, statements)
    if (stmt->kind == IR_STORE && ir_expr_reads(stmt->store.to.address, pointers) &&
        !calls_fmax_or_fmin(stmt->store.value))
      return IR_NANS_KEPT;
  return IR_NANS_SKIPPED;
}

void classify_nans(struct ir_function *function) {
  IR_EACH (loop, ir_flatten(function->body))
    if (ir_is_loop(loop))
      IR_EACH (reduction, loop->loop.facts.reductions)
        if (ir_is_float(reduction->type) &&
            (reduction->op == IR_REDUCE_MIN || reduction->op == IR_REDUCE_MAX))
          reduction->nans =
              reduction->count ? nans_in_memory(loop, reduction) : nans_in_scalar(loop, reduction);
}

bool forgets_nans(const struct ir_stmt *loop) {
  IR_EACH (reduction, loop->loop.facts.reductions)
    if (reduction->nans == IR_NANS_FORGOTTEN)
      return true;
  return false;
}
