/* Short names for the index arithmetic that schedules generate.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_SCHEDULE_ARITHMETIC_H
#define OFFRAMP_SCHEDULE_ARITHMETIC_H

#include "ir/build.h"

static inline struct ir_expr *number(int64_t value) {
  return ir_int(IR_I64, value);
}

static inline struct ir_expr *small(int64_t value) {
  return ir_int(IR_I32, value);
}

static inline struct ir_expr *wide(struct ir_expr *value) {
  return ir_convert(IR_I64, value);
}

static inline struct ir_expr *plus(struct ir_expr *a, struct ir_expr *b) {
  return ir_binary(IR_ADD, a, b);
}

static inline struct ir_expr *minus(struct ir_expr *a, struct ir_expr *b) {
  return ir_binary(IR_SUB, a, b);
}

static inline struct ir_expr *times(struct ir_expr *a, struct ir_expr *b) {
  return ir_binary(IR_MUL, a, b);
}

/* For operands that are not negative, where unsigned division is the cheaper. */
static inline struct ir_expr *quotient(struct ir_expr *a, struct ir_expr *b) {
  enum ir_type bits = ir_integer_type(ir_type_bytes(a->type), false);
  return ir_convert(a->type, ir_binary(IR_DIV, ir_convert(bits, a), ir_convert(bits, b)));
}

static inline struct ir_expr *least(struct ir_expr *a, struct ir_expr *b) {
  return ir_binary(IR_MIN, a, b);
}

static inline struct ir_expr *greatest(struct ir_expr *a, struct ir_expr *b) {
  return ir_binary(IR_MAX, a, b);
}

/* VALUE, but at most LIMIT and at least 1. */
static inline struct ir_expr *count_up_to(struct ir_expr *value, struct ir_expr *limit) {
  return greatest(least(value, limit), ir_int(value->type, 1));
}

static inline struct ir_expr *rounded_up(struct ir_expr *value, int64_t unit) {
  return ir_binary_int(IR_MUL, ir_ceil_div(value, ir_int(value->type, unit)), unit);
}

static inline struct ir_expr *below(struct ir_expr *a, struct ir_expr *b) {
  return ir_binary(IR_LT, a, b);
}

static inline struct ir_expr *at_least(struct ir_expr *a, struct ir_expr *b) {
  return ir_binary(IR_GE, a, b);
}

static inline struct ir_expr *also(struct ir_expr *a, struct ir_expr *b) {
  return ir_binary(IR_AND, a, b);
}

/* The address of element INDEX of an array of TYPE. */
static inline struct ir_expr *element(struct ir_expr *array, enum ir_type type,
                                      struct ir_expr *index) {
  return ir_offset(array, ir_binary_int(IR_MUL, index, ir_type_bytes(type)));
}

/* A builder for the statements that run if CONDITION holds. */
static inline struct ir_builder when(struct ir_builder *b, struct ir_expr *condition) {
  return ir_inside(b, &ir_emit_if(b, condition)->body);
}

static inline struct ir_expr *is_first_lane(void) {
  return ir_binary_int(IR_EQ, ir_position(IR_LANE), 0);
}

#endif
