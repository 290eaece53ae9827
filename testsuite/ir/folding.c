/* Folded constants are what C computes, and what cannot be folded exactly is left alone.
   SPDX-License-Identifier: GPL-3.0-or-later */
/* { dg-do unit } */
#include "support/random-ir.h"

#define FOLDS(op, want) CHECK(ir_is_int(ir_binary(op, a, b), (int64_t)(want)))
#define CHECK_TYPE(type, T)                                                                        \
  for (int round = 0; round < 2000; round++) {                                                     \
    struct ir_expr *a = random_constant(type), *b = random_constant(type);                         \
    T x = (T)a->integer, y = (T)b->integer;                                                        \
    int count = random_below(8 * sizeof x);                                                        \
    FOLDS(IR_ADD, (T)((uint64_t)x + y)), FOLDS(IR_SUB, (T)((uint64_t)x - y));                      \
    FOLDS(IR_MUL, (T)((uint64_t)x * y));                                                           \
    FOLDS(IR_AND, x &y), FOLDS(IR_OR, x | y), FOLDS(IR_XOR, x ^ y);                                \
    FOLDS(IR_MIN, x < y ? x : y), FOLDS(IR_MAX, x > y ? x : y);                                    \
    FOLDS(IR_EQ, x == y), FOLDS(IR_NE, x != y), FOLDS(IR_LT, x < y), FOLDS(IR_LE, x <= y);         \
    FOLDS(IR_GT, x > y), FOLDS(IR_GE, x >= y);                                                     \
    if (y)                                                                                         \
      FOLDS(IR_DIV, (T)((__int128)x / y)), FOLDS(IR_REM, (T)((__int128)x % y));                    \
    else                                                                                           \
      CHECK(ir_expr_may_trap(ir_binary(IR_DIV, a, b)));                                            \
    b = ir_int(IR_I32, count);                                                                     \
    FOLDS(IR_SHL, (T)((uint64_t)x << count)), FOLDS(IR_SHR, x >> count);                           \
    CHECK(ir_is_int(ir_unary(IR_NOT, a), (int64_t)(T)~x));                                         \
    CHECK(ir_is_int(ir_convert(IR_I16, a), (int16_t)x) && ir_is_int(ir_convert(IR_BOOL, a), !!x)); \
    struct ir_expr *real = ir_convert(IR_F32, a);                                                  \
    CHECK(real->kind == IR_FLOAT ? real->real == (float)x : type == IR_U64);                       \
  }

static void check_identities(void) {
  struct ir_function function = {0};
  struct ir_expr *n = ir_ref(ir_new_var(&function, IR_I32, "n"));
  struct ir_expr *x = ir_ref(ir_new_var(&function, IR_F64, "x"));
  CHECK(ir_binary_int(IR_ADD, n, 0) == n && ir_binary_int(IR_AND, n, -1) == n);
  CHECK(ir_binary_int(IR_MUL, x, 1) == x && ir_convert(IR_I32, ir_convert(IR_I64, n)) == n);
  CHECK(ir_convert(IR_I32, ir_convert(IR_I16, n)) != n);
  CHECK(ir_convert(IR_I64, ir_convert(IR_U32, n))->apply.args[0]->type == IR_U32);
  CHECK(ir_binary_int(IR_ADD, x, 0)->kind == IR_APPLY); /* -0 + 0 is 0 */
  CHECK(ir_binary_int(IR_MUL, x, 0)->kind == IR_APPLY); /* x may be infinite */
  CHECK(ir_select(ir_binary_int(IR_LT, n, 0), ir_float(IR_F64, -0.0), ir_zero(IR_F64))->kind ==
        IR_APPLY);
  CHECK(ir_binary_int(IR_MUL, ir_int(IR_I128, INT64_MAX), 4)->kind == IR_APPLY);
  CHECK(ir_is_int(ir_ceil_div(ir_int(IR_I32, INT32_MAX), ir_int(IR_I32, 256)), 1 << 23));
  CHECK(ir_is_int(ir_ceil_div(ir_int(IR_U32, UINT32_MAX), ir_int(IR_U32, 256)), 1 << 24));
  CHECK(ir_is_int(ir_ceil_div(ir_zero(IR_I64), ir_int(IR_I64, 7)), 0));
}

int main(void) {
  CHECK_TYPE(IR_I8, int8_t)
  CHECK_TYPE(IR_U16, uint16_t)
  CHECK_TYPE(IR_I32, int32_t)
  CHECK_TYPE(IR_U32, uint32_t)
  CHECK_TYPE(IR_I64, int64_t)
  CHECK_TYPE(IR_U64, uint64_t)
  check_identities();
}
