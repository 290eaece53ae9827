/* The sizes of the user's arrays, as kernel IR.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/remarks/shape.h"

#include "gcc/lower/section.h"
#include "gcc/remarks/excerpt.h"
#include "gcc/remarks/remarks.h"
#include "gcc/trees/front-end.h"
#include "gcc/trees/places.h"
#include "gcc/trees/syntax.h"
#include "ir/build.h"

namespace offramp {
namespace {

/* So that no product of two overflows. */
const int64_t largest_factor = INT32_MAX;

ir_expr *named_variable_size(tree variable) {
  if (has_constant_value(variable))
    return named_size(DECL_INITIAL(variable));
  if (!DECL_NAME(variable))
    return nullptr;
  const char *name = name_of(variable);
  return ir_apply_unfolded(IR_CONVERT, IR_I64, ir_string(name, strlen(name) + 1), nullptr, nullptr);
}

/* Null if VALUE is a constant that arithmetic in TYPE would not have given. */
ir_expr *held_in(tree type, ir_expr *value) {
  if (!value || value->kind != IR_INT)
    return value;
  bool is_exact = INTEGRAL_TYPE_P(type) && value->integer >= 0 &&
                  wi::fits_to_tree_p(wi::shwi(value->integer, 64), type);
  return is_exact ? value : nullptr;
}

ir_expr *named_operation(ir_op op, tree operation) {
  ir_expr *a = named_size(TREE_OPERAND(operation, 0)), *b = named_size(TREE_OPERAND(operation, 1));
  for (const ir_expr *operand : {a, b})
    if (!operand || (operand->kind == IR_INT && std::abs(operand->integer) > largest_factor))
      return nullptr;
  return held_in(TREE_TYPE(operation), ir_binary(op, a, b));
}

ir_expr *extent_of(tree array) {
  tree length = array_length(array);
  ir_expr *extent = length ? named_size(length) : nullptr;
  return extent ? extent : ir_zero(IR_I64);
}

} // namespace

ir_expr *named_size(tree size) {
  size = bare(size);
  switch (TREE_CODE(size)) {
  case INTEGER_CST:
    /* GCC subtracts by adding a large unsigned number. */
    return TYPE_PRECISION(TREE_TYPE(size)) == 64 || tree_fits_shwi_p(size)
               ? ir_int(IR_I64, (int64_t)TREE_INT_CST_LOW(size))
               : nullptr;
  case VAR_DECL:
  case PARM_DECL:
    return named_variable_size(size);
  CASE_CONVERT:
  case SAVE_EXPR:
    return held_in(TREE_TYPE(size), named_size(TREE_OPERAND(size, 0)));
  case COMPOUND_EXPR: /* the left side was evaluated where the type was declared */
    return named_size(TREE_OPERAND(size, 1));
  case PLUS_EXPR:
    return named_operation(IR_ADD, size);
  case MINUS_EXPR:
    return named_operation(IR_SUB, size);
  case MULT_EXPR:
    return named_operation(IR_MUL, size);
  default:
    return nullptr;
  }
}

ir_shape shape_of(tree object, bool is_target) {
  ir_shape shape = {};
  tree type = TREE_TYPE(object);
  if (!wants_remarks())
    return shape;
  if (is_target) {
    IR_PUSH(shape.extents, ir_zero(IR_I64));
    type = TREE_TYPE(type);
  }
  for (; TREE_CODE(type) == ARRAY_TYPE; type = TREE_TYPE(type))
    IR_PUSH(shape.extents, extent_of(type));
  shape.element_bytes = MAX(int_size_in_bytes(type), 0);
  tree variable = named_variable(object);
  if (variable && DECL_NAME(variable))
    shape.labels = excerpt_extents(source_place(DECL_SOURCE_LOCATION(variable)), name_of(variable));
  if (shape.labels.count != shape.extents.count)
    shape.labels = {};
  return shape;
}

} // namespace offramp
