/* Works out how often a loop runs from its exit test.
   SPDX-License-Identifier: GPL-3.0-or-later

   A counter that wraps can end a loop at any later time.  So a count is given only where wrapping
   cannot happen, is undefined, or would make the loop endless. */
#include "kernelc/analyse/induction.h"

struct ir_expr *wrapping_sum(struct ir_expr *a, struct ir_expr *b) {
  if (ir_is_int(a, 0) || ir_is_int(b, 0))
    return ir_is_int(a, 0) ? b : a;
  return ir_convert(IR_I64, ir_binary(IR_ADD, ir_convert(IR_U64, a), ir_convert(IR_U64, b)));
}

struct ir_expr *advanced(struct ir_expr *value, struct ir_expr *offset) {
  if (value->type == IR_PTR || ir_is_int(offset, 0))
    return value->type == IR_PTR ? ir_offset(value, offset) : value;
  return ir_convert(value->type, wrapping_sum(ir_convert(IR_I64, value), offset));
}

static int64_t largest(enum ir_type type) {
  return (int64_t)(UINT64_MAX >> (64 - 8 * ir_type_bytes(type) + ir_is_signed(type)));
}

static int64_t smallest(enum ir_type type) {
  return ir_is_signed(type) ? -largest(type) - 1 : 0;
}

static bool is_constant_from(const struct ir_expr *expr, int64_t least) {
  return expr->kind == IR_INT && expr->integer >= least;
}

struct progress {
  struct exit_test test;
  struct ir_expr *first; /* the tested value in the first iteration */
  struct ir_expr *pace;  /* the positive i64 by which it nears the bound */
  bool is_upward, is_inclusive;
  bool cannot_wrap; /* by the rules of C */
};

/* `int i` against a `long` or `size_t` bound: I cannot pass INT_MAX, so neither does the bound. */
static void narrow_test(struct exit_test *test, const struct induction *tested) {
  if (!test->value.is_converted || !tested->is_exact || tested->var->type != IR_I32 ||
      !ir_is_int(test->value.offset, 0) || !ir_is_int(tested->step, 1) || test->op != IR_LT ||
      !test->is_only_exit || !(ir_is_signed(test->type) || is_constant_from(tested->start, 0)))
    return;
  struct ir_expr *bound = ir_binary_int(IR_MIN, test->bound, INT32_MAX);
  if (ir_is_signed(test->type))
    bound = ir_binary_int(IR_MAX, bound, INT32_MIN);
  test->bound = ir_convert(IR_I32, bound);
  test->type = IR_I32;
  test->value.is_converted = test->value.is_widened = false;
}

/* Whether a constant bound is so far from the end of its type that no step jumps over that. */
static bool leaves_room(const struct progress *p) {
  const struct ir_expr *bound = p->test.bound;
  if (bound->kind != IR_INT || p->pace->kind != IR_INT)
    return false;
  uint64_t room = p->is_upward ? (uint64_t)largest(bound->type) - (uint64_t)bound->integer
                               : (uint64_t)bound->integer - (uint64_t)smallest(bound->type);
  return room >= (uint64_t)p->pace->integer - !p->is_inclusive;
}

/* Small steps up from a constant need days to get near 2^64. */
static bool is_far_from_wrapping(const struct progress *p) {
  return p->test.type == IR_U64 && p->is_upward && is_constant_from(p->first, 0) &&
         p->pace->kind == IR_INT && p->pace->integer <= 1 << 12;
}

static bool ends_before_wrapping(const struct progress *p, const struct induction *tested) {
  const struct exit_test *test = &p->test;
  bool is_unit = ir_is_int(p->pace, 1);
  if (test->op == IR_NE)
    return (is_unit && (!test->value.is_widened || tested->is_exact)) ||
           ((p->cannot_wrap || test->is_promised) && test->is_only_exit);
  if (p->cannot_wrap || (test->is_promised && test->is_only_exit))
    return true;
  if (test->value.is_widened && !tested->is_exact)
    return is_unit && test->is_only_exit && ir_is_int(test->value.offset, 0) &&
           (ir_is_signed(test->type) || !ir_is_signed(tested->var->type));
  return (is_unit && (!p->is_inclusive || test->is_only_exit)) || leaves_room(p) ||
         is_far_from_wrapping(p);
}

static bool find_pace(struct progress *p, struct ir_expr *step) {
  enum ir_op op = p->test.op;
  p->is_inclusive = op == IR_LE || op == IR_GE;
  p->is_upward = op == IR_NE ? is_constant_from(step, 1) : op == IR_LT || op == IR_LE;
  p->pace = p->is_upward ? step : ir_unary(IR_NEG, step);
  if (step->kind == IR_INT)
    return op != IR_EQ && p->pace->integer > 0;
  /* A step of the wrong sign would never reach the bound. */
  p->pace = ir_binary_int(IR_MAX, p->pace, 1);
  return op != IR_EQ && op != IR_NE && p->test.is_only_exit;
}

static bool count_in_own_type(const struct progress *p, struct counting *counting) {
  const struct exit_test *test = &p->test;
  if ((test->type != IR_I32 && test->type != IR_I64) || test->value.is_converted ||
      !ir_is_int(p->pace, 1) || (test->op == IR_NE && !(p->cannot_wrap && test->is_only_exit)) ||
      (p->is_inclusive && !test->is_only_exit && !leaves_room(p)))
    return false;
  struct ir_expr *lower = p->first, *upper = test->bound;
  if (!p->is_upward) {
    lower = ir_unary(IR_NOT, lower);
    upper = ir_unary(IR_NOT, upper);
  }
  *counting = (struct counting){.lower = lower,
                                .upper = ir_binary_int(IR_ADD, upper, p->is_inclusive),
                                .direction = p->is_upward ? 1 : -1};
  return true;
}

static struct ir_expr *difference(struct ir_expr *a, struct ir_expr *b, enum ir_type type) {
  return ir_binary(IR_SUB, ir_convert(type, a), ir_convert(type, b));
}

/* As an i64, which is not positive if the loop does not run. */
static struct ir_expr *iterations(const struct progress *p) {
  const struct exit_test *test = &p->test;
  struct ir_expr *low = p->is_upward ? p->first : test->bound;
  struct ir_expr *high = p->is_upward ? test->bound : p->first;
  unsigned bytes = ir_type_bytes(test->type);
  if (test->op != IR_NE && (bytes < 8 || test->type == IR_PTR)) {
    struct ir_expr *spare = ir_binary_int(IR_ADD, p->pace, p->is_inclusive ? 0 : -1);
    return ir_binary(IR_DIV, ir_binary(IR_ADD, difference(high, low, IR_I64), spare), p->pace);
  }
  struct ir_expr *pace = ir_convert(IR_U64, p->pace);
  struct ir_expr *count = ir_convert(IR_U64, difference(high, low, ir_integer_type(bytes, false)));
  bool rounds_up = test->op != IR_NE && !p->is_inclusive;
  count = rounds_up ? ir_ceil_div(count, pace) : ir_binary(IR_DIV, count, pace);
  /* With another exit, the bound may be one that is never meant to be reached. */
  if (!test->is_only_exit && bytes == 8)
    count = ir_binary_int(IR_MIN, count, INT64_MAX - 1);
  count = ir_binary_int(IR_ADD, ir_convert(IR_I64, count), p->is_inclusive);
  if (test->op == IR_NE || (test->type == IR_U64 && ir_is_int(low, 0)))
    return count;
  return ir_select(ir_binary(IR_LE, low, high), count, ir_zero(IR_I64));
}

static bool is_short(const struct progress *p) {
  const struct exit_test *test = &p->test;
  return p->cannot_wrap && test->type == IR_I32 && !test->value.is_converted && test->op != IR_NE &&
         test->is_only_exit && (p->is_upward || p->pace->kind == IR_INT) &&
         is_constant_from(p->is_upward ? p->first : test->bound, 0);
}

bool count_iterations(struct exit_test test, const struct induction *tested,
                      struct counting *counting) {
  narrow_test(&test, tested);
  struct progress p = {.test = test};
  p.first = advanced(ir_convert(test.type, tested->start), test.value.offset);
  p.cannot_wrap =
      tested->is_exact && test.value.is_exact && (ir_is_signed(test.type) || test.type == IR_PTR);
  if (!find_pace(&p, tested->step) || !ends_before_wrapping(&p, tested))
    return false;
  if (count_in_own_type(&p, counting))
    return true;
  struct ir_expr *count = iterations(&p);
  if (is_short(&p))
    count = ir_convert(IR_I32, ir_binary_int(IR_MAX, count, 0));
  *counting =
      (struct counting){.lower = ir_zero(count->type), .upper = count, .is_short = is_short(&p)};
  counting->never_wraps = test.op != IR_NE && ir_is_int(test.value.offset, 0) &&
                          (test.value.is_widened || !test.value.is_converted);
  return true;
}
