/* The properties of the kernel IR's types and operators.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "ir/build.h"

static const struct {
  const char *name;
  unsigned bytes;
} types[] = {
    [IR_VOID] = {"void", 0},  [IR_BOOL] = {"bool", 1}, [IR_I8] = {"i8", 1},
    [IR_I16] = {"i16", 2},    [IR_I32] = {"i32", 4},   [IR_I64] = {"i64", 8},
    [IR_I128] = {"i128", 16}, [IR_U8] = {"u8", 1},     [IR_U16] = {"u16", 2},
    [IR_U32] = {"u32", 4},    [IR_U64] = {"u64", 8},   [IR_U128] = {"u128", 16},
    [IR_F32] = {"f32", 4},    [IR_F64] = {"f64", 8},   [IR_F80] = {"f80", sizeof(long double)},
    [IR_PTR] = {"ptr", 8},
};

static const struct {
  const char *name;
  unsigned operands;
  enum ir_op_class op_class;
} ops[] = {
#define IR_OP(name, text, operands, class_) {text, operands, IR_CLASS_##class_},
#include "ir/ops.def"
#undef IR_OP
};

unsigned ir_type_bytes(enum ir_type type) {
  return types[type].bytes;
}

const char *ir_type_name(enum ir_type type) {
  return types[type].name;
}

bool ir_is_integer(enum ir_type type) {
  return type >= IR_I8 && type <= IR_U128;
}

bool ir_is_signed(enum ir_type type) {
  return type >= IR_I8 && type <= IR_I128;
}

bool ir_is_float(enum ir_type type) {
  return type >= IR_F32 && type <= IR_F80;
}

enum ir_type ir_integer_type(unsigned bytes, bool is_signed) {
  for (enum ir_type type = IR_I8; type <= IR_U128; type++)
    if (ir_type_bytes(type) == bytes && ir_is_signed(type) == is_signed)
      return type;
  ir_internal_error("no integer type has %u bytes", bytes);
}

bool ir_holds_all_of(enum ir_type to, enum ir_type from) {
  if (!ir_is_integer(to) || !ir_is_integer(from))
    return ir_is_integer(to) && from == IR_BOOL;
  return ir_type_bytes(to) > ir_type_bytes(from) && (ir_is_signed(to) || !ir_is_signed(from));
}

const char *ir_op_name(enum ir_op op) {
  return ops[op].name;
}

unsigned ir_op_operands(enum ir_op op) {
  return ops[op].operands;
}

enum ir_op_class ir_op_class_of(enum ir_op op) {
  return ops[op].op_class;
}
