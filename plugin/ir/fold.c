/* Constant folding and exact identities.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "ir/fold.h"
#include "ir/build.h"
#include "ir/walk.h"

/* A constant holds 64 bits, so wider arithmetic is left for run time. */
static bool is_small_int(const struct ir_expr *expr) {
  return expr && expr->kind == IR_INT && ir_type_bytes(expr->type) <= 8;
}

static bool less(const struct ir_expr *a, const struct ir_expr *b) {
  return ir_is_signed(a->type) ? a->integer < b->integer
                               : (uint64_t)a->integer < (uint64_t)b->integer;
}

static struct ir_expr *from_bits(enum ir_type type, uint64_t bits) {
  return ir_int(type, (int64_t)bits);
}

static struct ir_expr *fold_division(enum ir_op op, const struct ir_expr *a,
                                     const struct ir_expr *b) {
  uint64_t x = (uint64_t)a->integer, y = (uint64_t)b->integer;
  if (y == 0)
    return NULL;
  if (!ir_is_signed(a->type))
    return from_bits(a->type, op == IR_DIV ? x / y : x % y);
  if (b->integer == -1)
    return from_bits(a->type, op == IR_DIV ? -x : 0);
  return ir_int(a->type, op == IR_DIV ? a->integer / b->integer : a->integer % b->integer);
}

static struct ir_expr *fold_shift(enum ir_op op, const struct ir_expr *a, uint64_t count) {
  if (count >= UINT64_C(8) * ir_type_bytes(a->type))
    return NULL;
  if (op == IR_SHL)
    return from_bits(a->type, (uint64_t)a->integer << count);
  return ir_is_signed(a->type) ? ir_int(a->type, a->integer >> count)
                               : from_bits(a->type, (uint64_t)a->integer >> count);
}

static struct ir_expr *fold_two_ints(enum ir_op op, enum ir_type type, struct ir_expr *a,
                                     struct ir_expr *b) {
  uint64_t x = (uint64_t)a->integer, y = (uint64_t)b->integer;
  switch (op) {
  case IR_ADD:
  case IR_OFFSET:
    return from_bits(type, x + y);
  case IR_SUB:
    return from_bits(type, x - y);
  case IR_MUL:
    return from_bits(type, x * y);
  case IR_DIV:
  case IR_REM:
    return fold_division(op, a, b);
  case IR_MIN:
    return less(a, b) ? a : b;
  case IR_MAX:
    return less(b, a) ? a : b;
  case IR_AND:
    return from_bits(type, x & y);
  case IR_OR:
    return from_bits(type, x | y);
  case IR_XOR:
    return from_bits(type, x ^ y);
  case IR_SHL:
  case IR_SHR:
    return fold_shift(op, a, y);
  case IR_EQ:
    return ir_int(type, x == y);
  case IR_NE:
    return ir_int(type, x != y);
  case IR_LT:
    return ir_int(type, less(a, b));
  case IR_LE:
    return ir_int(type, !less(b, a));
  case IR_GT:
    return ir_int(type, less(b, a));
  case IR_GE:
    return ir_int(type, !less(a, b));
  default:
    return NULL;
  }
}

static struct ir_expr *fold_one_int(enum ir_op op, enum ir_type type, struct ir_expr *a) {
  uint64_t x = (uint64_t)a->integer;
  switch (op) {
  case IR_NEG:
    return from_bits(type, -x);
  case IR_ABS:
    return less(a, ir_zero(type)) ? from_bits(type, -x) : a;
  case IR_NOT:
    return from_bits(type, type == IR_BOOL ? !x : ~x);
  case IR_BYTE_SWAP:
    return from_bits(type, __builtin_bswap64(x) >> (64 - 8 * ir_type_bytes(type)));
  case IR_POPCOUNT:
    return ir_int(type, __builtin_popcountll(x));
  case IR_BITCAST:
    return ir_is_float(type) ? NULL : from_bits(type, x);
  default:
    return NULL;
  }
}

static struct ir_expr *fold_conversion(enum ir_type type, struct ir_expr *a) {
  if (a->type == type)
    return a;
  if (a->kind == IR_FLOAT && ir_is_float(type))
    return ir_float(type, a->real);
  if (a->kind == IR_INT) {
    bool past_i64 = a->integer < 0 && !ir_is_signed(a->type);
    if (!past_i64 || (!ir_is_float(type) && ir_type_bytes(type) <= 8))
      return ir_int(type, a->integer);
  }
  if (ir_applies(a, IR_CONVERT) && type != IR_PTR &&
      ir_holds_all_of(a->type, a->apply.args[0]->type))
    return ir_convert(type, a->apply.args[0]);
  return NULL;
}

static struct ir_expr *fold_choice(struct ir_expr *condition, struct ir_expr *a,
                                   struct ir_expr *b) {
  if (condition->kind == IR_INT)
    return condition->integer ? a : b;
  if (a->type == IR_BOOL && ir_is_int(a, 1) && ir_is_int(b, 0))
    return condition;
  return ir_expr_equal(a, b) ? a : NULL;
}

static bool has_all_bits(const struct ir_expr *expr) {
  return is_small_int(expr) && expr->integer == ir_int(expr->type, -1)->integer;
}

static bool is_one(const struct ir_expr *expr) {
  return ir_is_int(expr, 1) || (expr->kind == IR_FLOAT && expr->real == 1);
}

/* Identities of X OP CONSTANT. */
static struct ir_expr *fold_right_constant(enum ir_op op, struct ir_expr *x,
                                           struct ir_expr *constant) {
  bool zero = ir_is_int(constant, 0);
  switch (op) {
  case IR_ADD:
  case IR_SUB:
  case IR_XOR:
  case IR_SHL:
  case IR_SHR:
  case IR_OFFSET:
    return zero ? x : NULL;
  case IR_MUL:
    return zero ? constant : is_one(constant) ? x : NULL;
  case IR_DIV:
    return is_one(constant) ? x : NULL;
  case IR_REM:
    return ir_is_int(constant, 1) ? ir_zero(x->type) : NULL;
  case IR_AND:
    return zero ? constant : has_all_bits(constant) ? x : NULL;
  case IR_OR:
    return zero ? x : has_all_bits(constant) ? constant : NULL;
  default:
    return NULL;
  }
}

static struct ir_expr *fold_binary(enum ir_op op, enum ir_type type, struct ir_expr *a,
                                   struct ir_expr *b) {
  if (is_small_int(a) && is_small_int(b))
    return fold_two_ints(op, type, a, b);
  struct ir_expr *folded = fold_right_constant(op, a, b);
  bool commutes = op == IR_ADD || op == IR_MUL || op == IR_AND || op == IR_OR || op == IR_XOR;
  return !folded && commutes ? fold_right_constant(op, b, a) : folded;
}

static struct ir_expr *fold_unary(enum ir_op op, enum ir_type type, struct ir_expr *a) {
  if (op == IR_CONVERT)
    return fold_conversion(type, a);
  if (op == IR_BITCAST && a->type == type)
    return a;
  if ((op == IR_NOT || op == IR_NEG) && ir_applies(a, op))
    return a->apply.args[0];
  if (op == IR_NEG && a->kind == IR_FLOAT)
    return ir_float(type, -a->real);
  return is_small_int(a) ? fold_one_int(op, type, a) : NULL;
}

struct ir_expr *ir_fold(enum ir_op op, enum ir_type type, struct ir_expr *a, struct ir_expr *b,
                        struct ir_expr *c) {
  switch (ir_op_operands(op)) {
  case 1:
    return fold_unary(op, type, a);
  case 2:
    return fold_binary(op, type, a, b);
  default:
    return op == IR_SELECT ? fold_choice(a, b, c) : NULL;
  }
}
