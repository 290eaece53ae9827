/* Finds a loop's induction variables, and the test on one of them that ends it.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "ir/flow.h"
#include "kernelc/analyse/induction.h"

static bool can_count(enum ir_type type) {
  return type == IR_PTR || (ir_is_integer(type) && ir_type_bytes(type) <= 8);
}

static bool is_invariant(const struct counted *c, const struct ir_expr *expr) {
  return !ir_expr_reads(expr, c->assigned) && !ir_expr_may_trap(expr);
}

static struct linear linear_of(const struct counted *c, const struct ir_expr *expr);

static struct linear converted(const struct counted *c, const struct ir_expr *expr) {
  const struct ir_expr *operand = expr->apply.args[0];
  struct linear value = linear_of(c, operand);
  if (!value.base || !ir_is_integer(expr->type) || !ir_is_integer(operand->type))
    return (struct linear){0};
  unsigned bytes = ir_type_bytes(expr->type), own = ir_type_bytes(value.base->type);
  bool widens = bytes > ir_type_bytes(operand->type);
  if (bytes < own || (widens && !value.is_exact))
    return (struct linear){0};
  /* Only a wider type is sure to keep the value. */
  value.is_exact &= widens;
  value.is_converted = expr->type != value.base->type;
  value.is_widened = bytes > own;
  return value;
}

static struct linear shifted(const struct counted *c, const struct ir_expr *expr) {
  bool swapped = ir_applies(expr, IR_ADD) && is_invariant(c, expr->apply.args[0]);
  struct ir_expr *amount = expr->apply.args[!swapped];
  struct linear value = linear_of(c, expr->apply.args[swapped]);
  if (!value.base || !is_invariant(c, amount))
    return (struct linear){0};
  if (amount->kind == IR_INT)
    amount = ir_convert(ir_integer_type(ir_type_bytes(amount->type), true), amount);
  amount = ir_convert(IR_I64, amount);
  value.offset =
      wrapping_sum(value.offset, ir_applies(expr, IR_SUB) ? ir_unary(IR_NEG, amount) : amount);
  value.is_exact &= ir_is_signed(expr->type) || expr->type == IR_PTR;
  return value;
}

/* Its `base` is null if EXPR has no such form. */
static struct linear linear_of(const struct counted *c, const struct ir_expr *expr) {
  if (!can_count(expr->type))
    return (struct linear){0};
  if (expr->kind == IR_VAR && ir_set_has(c->assigned, expr->var))
    return c->pass->values.items[expr->var->id];
  if (ir_applies(expr, IR_CONVERT))
    return converted(c, expr);
  if (ir_applies(expr, IR_ADD) || ir_applies(expr, IR_SUB) || ir_applies(expr, IR_OFFSET))
    return shifted(c, expr);
  return (struct linear){0};
}

static bool is_exit(const struct ir_stmt *stmt) {
  return stmt->kind == IR_IF && !stmt->orelse.count && !ir_falls_through(stmt->body);
}

static enum ir_op mirrored(enum ir_op op) {
  return op == IR_LT ? IR_GT : op == IR_GT ? IR_LT : op == IR_LE ? IR_GE : op == IR_GE ? IR_LE : op;
}

/* The integer that EXPR converts to a double, as in `i < 1e6`.  A double holds every value that a
   loop can count up to. */
static struct linear linear_behind_double(const struct counted *c, const struct ir_expr *expr) {
  struct linear value = {0};
  if (expr->kind == IR_VAR && ir_set_has(c->assigned, expr->var))
    value = c->pass->values.items[expr->var->id];
  else if (ir_applies(expr, IR_CONVERT))
    value = linear_of(c, expr->apply.args[0]);
  bool is_plain = value.base && !value.is_converted &&
                  (value.base->type == IR_I32 || value.base->type == IR_I64);
  return is_plain ? value : (struct linear){0};
}

static struct linear value_of(const struct counted *c, const struct ir_expr *expr) {
  return expr->type == IR_F64 ? linear_behind_double(c, expr) : linear_of(c, expr);
}

/* Restates TEST, whose bound is a double, in the type of its counter. */
static void compare_as_integers(struct exit_test *test) {
  if (test->op != IR_LT && test->op != IR_LE) {
    test->value.base = NULL;
    return;
  }
  test->type = test->value.base->type;
  long double most = test->type == IR_I32 ? INT32_MAX : 1LL << 53;
  struct ir_expr *end =
      test->op == IR_LT ? ir_unary(IR_CEIL, test->bound)
                        : ir_binary(IR_ADD, ir_unary(IR_FLOOR, test->bound), ir_float(IR_F64, 1));
  /* FMAX goes first, so that a NaN ends the loop at once. */
  end = ir_binary(IR_FMAX, end, ir_float(IR_F64, -most - 1));
  test->bound = ir_convert(test->type, ir_binary(IR_FMIN, end, ir_float(IR_F64, most)));
  test->op = IR_LT;
}

static void read_test(struct counted *c, const struct ir_stmt *exit) {
  struct ir_expr *stays = ir_negate(exit->condition);
  if (!ir_applies_class(stays, IR_CLASS_COMPARE))
    return;
  bool swapped = is_invariant(c, stays->apply.args[0]);
  c->test.op = swapped ? mirrored(stays->apply.op) : stays->apply.op;
  c->test.bound = stays->apply.args[!swapped];
  c->test.type = c->test.bound->type;
  if (is_invariant(c, c->test.bound))
    c->test.value = value_of(c, stays->apply.args[swapped]);
  if (c->test.value.base && c->test.type == IR_F64)
    compare_as_integers(&c->test);
}

static void follow(struct counted *c, struct ir_stmt *stmt) {
  struct linear *values = c->pass->values.items;
  if (stmt->kind == IR_ASSIGN) {
    values[stmt->dest->id] = value_of(c, stmt->value);
    return;
  }
  ir_list all = ir_flatten(ir_list_of(stmt));
  IR_EACH (inner, all)
    if (inner->dest)
      values[inner->dest->id].base = NULL;
  /* GCC takes the counter's next value from an i + 1 in the body, if every path has one. */
  IR_EACH (inner, all)
    if (inner->kind == IR_ASSIGN && ir_set_has(c->pass->settled, inner->dest))
      values[inner->dest->id] = linear_of(c, inner->value);
}

static void find_inductions(struct counted *c) {
  struct induction_pass *pass = c->pass;
  ir_vars assigned = ir_set_members(c->assigned, pass->function);
  IR_EACH (var, assigned)
    pass->values.items[var->id] =
        (struct linear){.base = var, .offset = ir_zero(IR_I64), .is_exact = true};
  for (size_t i = 0; i < c->loop->body.count; i++) {
    if (c->loop->kind == IR_LOOP && i == c->test_at)
      read_test(c, c->loop->body.items[i]);
    follow(c, c->loop->body.items[i]);
  }
  IR_EACH (var, assigned) {
    struct linear last = pass->values.items[var->id];
    if (last.base != var || var == c->loop->dest)
      continue;
    struct induction *induction = IR_NEW(struct induction);
    struct ir_expr *constant = pass->constants.items[var->id];
    *induction = (struct induction){var, last.offset, constant, last.is_exact};
    IR_PUSH(c->inductions, induction);
  }
}

/* What comes before the test runs once more than the body, so it has to be free of effects. */
static bool is_repeatable(struct ir_stmt *stmt) {
  IR_EACH (inner, ir_flatten(ir_list_of(stmt)))
    if (inner->kind != IR_ASSIGN && inner->kind != IR_IF &&
        (inner->kind != IR_LOAD || inner->load.is_volatile))
      return false;
  return true;
}

static bool find_test(struct counted *c) {
  ir_list body = c->loop->body;
  while (c->test_at < body.count && is_repeatable(body.items[c->test_at]))
    c->test_at++;
  if (c->test_at == body.count || !is_exit(body.items[c->test_at]))
    return false;
  c->test.is_only_exit = !ir_jumps_out(ir_slice(body, c->test_at + 1, body.count));
  const struct ir_loop_facts *facts = &c->loop->loop.facts;
  c->test.is_promised = facts->has_directive && facts->promise != IR_LOOP_SEQ;
  return true;
}

static bool skips_end_of_body(const struct ir_stmt *loop) {
  IR_EACH (stmt, ir_flatten(loop->body))
    if (stmt->kind == IR_CONTINUE && stmt->target == loop)
      return true;
  return false;
}

bool is_counted(struct counted *c, struct ir_builder *before) {
  if (skips_end_of_body(c->loop) ||
      !(c->loop->kind == IR_FOR ? ir_is_int(c->loop->loop.step, 1) : find_test(c)))
    return false;
  find_inductions(c);
  const struct induction *tested = NULL;
  IR_EACH (induction, c->inductions) {
    if (!induction->start)
      induction->start = ir_let(before, induction->var->name, ir_ref(induction->var));
    if (induction->var == c->test.value.base)
      tested = induction;
  }
  if (c->loop->kind == IR_LOOP)
    return tested && count_iterations(c->test, tested, &c->counting);
  c->counting = (struct counting){.lower = c->loop->loop.lower, .upper = c->loop->loop.upper};
  return c->inductions.count;
}
