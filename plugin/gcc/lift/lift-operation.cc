/* Lifts arithmetic, comparisons and choices.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/lift/lifter.h"

#include "ir/flow.h"

namespace offramp {
namespace {

ir_expr *ordered_comparison(ir_op op, ir_expr *a, ir_expr *b) {
  b = ir_convert(a->type, b);
  if (a->type != IR_BOOL)
    return ir_binary(op, a, b);
  if ((op == IR_EQ || op == IR_NE) && b->kind == IR_INT)
    return (op == IR_EQ) == (b->integer != 0) ? a : ir_negate(a);
  return ir_binary(op, as_number(a), as_number(b));
}

ir_expr *comparison(tree_code code, ir_expr *a, ir_expr *b) {
  switch (code) {
  case EQ_EXPR:
    return ordered_comparison(IR_EQ, a, b);
  case NE_EXPR:
    return ordered_comparison(IR_NE, a, b);
  case LT_EXPR:
    return ordered_comparison(IR_LT, a, b);
  case LE_EXPR:
    return ordered_comparison(IR_LE, a, b);
  case GT_EXPR:
    return ordered_comparison(IR_GT, a, b);
  case GE_EXPR:
    return ordered_comparison(IR_GE, a, b);
  case LTGT_EXPR:
    return ir_binary(IR_OR, ir_binary(IR_LT, a, b), ir_binary(IR_GT, a, b));
  case UNORDERED_EXPR:
    return ir_expr_equal(a, b) ? ir_is_nan(a) : ir_binary(IR_OR, ir_is_nan(a), ir_is_nan(b));
  default:
    static const std::map<tree_code, tree_code> opposites = {
        {ORDERED_EXPR, UNORDERED_EXPR}, {UNEQ_EXPR, LTGT_EXPR}, {UNLT_EXPR, GE_EXPR},
        {UNLE_EXPR, GT_EXPR},           {UNGT_EXPR, LE_EXPR},   {UNGE_EXPR, LT_EXPR}};
    return ir_negate(comparison(opposites.at(code), a, b));
  }
}

ir_expr *rotation(tree type, ir_expr *value, ir_expr *count, bool left) {
  int64_t bits = TYPE_PRECISION(type);
  value = ir_convert(unsigned_of(value->type), value);
  count = ir_convert(IR_I32, count);
  ir_expr *rest = ir_binary(IR_SUB, ir_int(IR_I32, bits), count);
  rest = ir_binary_int(pow2p_hwi(bits) ? IR_AND : IR_REM, rest, pow2p_hwi(bits) ? bits - 1 : bits);
  return ir_binary(IR_OR, ir_binary(left ? IR_SHL : IR_SHR, value, count),
                   ir_binary(left ? IR_SHR : IR_SHL, value, rest));
}

ir_op plain_operator(tree_code code) {
  static const std::map<tree_code, ir_op> operators = {
      {PLUS_EXPR, IR_ADD},      {MINUS_EXPR, IR_SUB},     {MULT_EXPR, IR_MUL},
      {TRUNC_DIV_EXPR, IR_DIV}, {EXACT_DIV_EXPR, IR_DIV}, {RDIV_EXPR, IR_DIV},
      {TRUNC_MOD_EXPR, IR_REM}, {NEGATE_EXPR, IR_NEG},    {ABS_EXPR, IR_ABS},
      {MIN_EXPR, IR_MIN},       {MAX_EXPR, IR_MAX},       {BIT_AND_EXPR, IR_AND},
      {BIT_IOR_EXPR, IR_OR},    {BIT_XOR_EXPR, IR_XOR},   {BIT_NOT_EXPR, IR_NOT},
      {LSHIFT_EXPR, IR_SHL},    {RSHIFT_EXPR, IR_SHR}};
  auto found = operators.find(code);
  return found == operators.end() ? IR_OP_COUNT : found->second;
}

ir_expr *wrapping_absolute(ir_expr *value) {
  ir_expr *bits = ir_convert(unsigned_of(value->type), value);
  return ir_select(ir_binary_int(IR_LT, value, 0), ir_unary(IR_NEG, bits), bits);
}

ir_expr *plain_arithmetic(lifter &l, ir_op op, tree type, ir_expr *a, ir_expr *b) {
  ir_type working = type_of(l, type);
  bool is_logic = op == IR_AND || op == IR_OR || op == IR_XOR || op == IR_NOT;
  bool overflows = op == IR_ADD || op == IR_SUB || op == IR_MUL || op == IR_NEG;
  bool wraps = ir_is_signed(working) && TYPE_OVERFLOW_WRAPS(type);
  if (wraps && op == IR_ABS)
    return convert_to(l, type, wrapping_absolute(a));
  if ((wraps && overflows) || working == IR_PTR || (working == IR_BOOL && !is_logic))
    working = unsigned_of(working);
  if (b)
    b = ir_op_class_of(op) == IR_CLASS_SHIFT ? as_number(b) : ir_convert(working, b);
  return convert_to(l, type, ir_apply(op, working, ir_convert(working, a), b, nullptr));
}

ir_expr *scalar_operation(lifter &l, tree_code code, tree type, ir_expr *a, ir_expr *b) {
  ir_op op = plain_operator(code);
  if (op != IR_OP_COUNT)
    return plain_arithmetic(l, op, type, a, b);
  switch (code) {
  CASE_CONVERT:
  case FLOAT_EXPR:
  case FIX_TRUNC_EXPR:
  case PAREN_EXPR:
  case NON_LVALUE_EXPR:
    return convert_to(l, type, a);
  case ABSU_EXPR:
    return convert_to(l, type, wrapping_absolute(a));
  case POINTER_DIFF_EXPR:
    return convert_to(l, type, ir_binary(IR_SUB, as_number(a), as_number(b)));
  case LROTATE_EXPR:
  case RROTATE_EXPR:
    return convert_to(l, type, rotation(type, a, b, code == LROTATE_EXPR));
  default:
    refuse(l, ir_format("it uses the operation '%s'", get_tree_code_name(code)));
    return a;
  }
}

lifted choice(ir_expr *condition, lifted a, lifted b) {
  condition = ir_convert(IR_BOOL, condition);
  return {ir_select(condition, a.real, ir_convert(a.real->type, b.real)),
          a.imaginary && b.imaginary ? ir_select(condition, a.imaginary, b.imaginary) : nullptr};
}

} // namespace

lifted lift_operation(lifter &l, tree_code code, tree type, tree first, tree second, tree third) {
  lifted a = value_of(l, first);
  if (code == POINTER_PLUS_EXPR)
    return ir_offset(a.real, bytes_of(l, second));
  lifted b = second ? value_of(l, second) : lifted();
  if (l.refused())
    return {a.real, a.real};
  if (code == COND_EXPR)
    return choice(a.real, b, value_of(l, third));
  if (code == COMPLEX_EXPR)
    return {a.real, b.real};
  if (a.imaginary)
    return complex_operation(l, code, a, b);
  if (TREE_CODE_CLASS(code) == tcc_comparison)
    return ir_convert(type_of(l, type), comparison(code, a.real, b.real));
  return scalar_operation(l, code, type, a.real, b.real);
}

} // namespace offramp
