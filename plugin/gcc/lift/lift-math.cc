/* Lifts calls of <math.h> and <complex.h>.
   SPDX-License-Identifier: GPL-3.0-or-later

   Functions are known by name, so that -fno-builtin and strict -std options change nothing. */
#include "gcc/lift/lifter.h"

namespace offramp {
namespace {

ir_op math_operator(const std::string &name) {
  static std::map<std::string, ir_op> operators = {
      {"fabs", IR_ABS}, {"nearbyint", IR_RINT}, {"pow10", IR_EXP10}, {"drem", IR_REMAINDER}};
  if (!operators.count("sqrt"))
    for (int op = 0; op < IR_OP_COUNT; op++)
      if (ir_op_class_of(ir_op(op)) == IR_CLASS_MATH)
        operators[ir_op_name(ir_op(op))] = ir_op(op);
  auto found = operators.find(name);
  return found == operators.end() ? IR_OP_COUNT : found->second;
}

/* For lround, llrint, GCC's ifloor and their like, the operator before the conversion. */
ir_op rounding_operator(const std::string &name) {
  size_t prefix = name.find_first_not_of("il");
  ir_op op = prefix == 1 || prefix == 2 ? math_operator(name.substr(prefix)) : IR_OP_COUNT;
  return op == IR_ROUND || op == IR_RINT || op == IR_FLOOR || op == IR_CEIL ? op : IR_OP_COUNT;
}

ir_expr *power(ir_expr *base, ir_expr *exponent) {
  if (exponent->kind == IR_FLOAT && exponent->real == 2)
    return ir_binary(IR_MUL, base, base);
  if (exponent->kind == IR_FLOAT && exponent->real == -1)
    return ir_binary(IR_DIV, ir_int(base->type, 1), base);
  return ir_binary(IR_POW, base, exponent);
}

ir_expr *scaled(ir_expr *value, ir_expr *exponent) {
  return ir_apply(IR_LDEXP, value->type, value, ir_convert(IR_I32, exponent), nullptr);
}

ir_expr *size_is(ir_op op, ir_expr *value, long double size) {
  return ir_binary(op, ir_unary(IR_ABS, value), ir_float(value->type, size));
}

ir_expr *sign_of(ir_expr *value) {
  return ir_binary(IR_COPYSIGN, ir_int(value->type, 1), value);
}

ir_expr *classification(const std::string &name, ir_expr *x) {
  if (name == "isnan")
    return ir_binary(IR_NE, x, x);
  if (name == "isfinite" || name == "finite")
    return size_is(IR_LT, x, __builtin_infl());
  if (name == "isinf" || name == "isinf_sign")
    return ir_select(size_is(IR_EQ, x, __builtin_infl()), ir_convert(IR_I32, sign_of(x)),
                     ir_zero(IR_I32));
  if (name == "signbit")
    return ir_binary_int(IR_LT, sign_of(x), 0);
  if (name == "ilogb")
    return ir_apply(IR_ILOGB, IR_I32, x, nullptr, nullptr);
  return nullptr;
}

ir_expr *split_exponent(lifter &l, ir_expr *x, ir_expr *exponent_address) {
  ir_expr *is_ordinary = ir_both(size_is(IR_GT, x, 0), size_is(IR_LT, x, __builtin_infl()));
  ir_expr *exponent = ir_binary_int(IR_ADD, classification("ilogb", x), 1);
  exponent = ir_let(&l.b, nullptr, ir_select(is_ordinary, exponent, ir_zero(IR_I32)));
  ir_emit_store(&l.b, exponent_address, exponent);
  return scaled(x, ir_unary(IR_NEG, exponent));
}

ir_expr *split_fraction(lifter &l, ir_expr *x, ir_expr *whole_address) {
  ir_expr *whole = ir_let(&l.b, nullptr, ir_unary(IR_TRUNC, x));
  ir_emit_store(&l.b, whole_address, whole);
  ir_expr *fraction =
      ir_select(size_is(IR_EQ, x, __builtin_infl()), ir_zero(x->type), ir_binary(IR_SUB, x, whole));
  return ir_binary(IR_COPYSIGN, fraction, x);
}

lifted real_function(lifter &l, const std::string &name, const std::vector<lifted> &arguments) {
  size_t count = arguments.size();
  ir_expr *x = arguments[0].real, *second = count > 1 ? arguments[1].real : nullptr;
  ir_expr *third = count > 2 ? arguments[2].real : nullptr;
  if (count == 2 && (name == "pow" || name == "powi"))
    return power(x, ir_convert(x->type, second));
  ir_op op = math_operator(name);
  if (op == IR_OP_COUNT)
    op = rounding_operator(name);
  if (op != IR_OP_COUNT)
    return ir_op_operands(op) == count ? ir_apply(op, x->type, x, second, third) : nullptr;
  if (count == 2 && (name == "ldexp" || name == "scalbn"))
    return scaled(x, second);
  if (count == 2 && name == "frexp")
    return split_exponent(l, x, second);
  if (count == 2 && name == "modf")
    return split_fraction(l, x, second);
  if (count == 3 && name == "sincos") {
    ir_emit_store(&l.b, second, ir_unary(IR_SIN, x));
    ir_emit_store(&l.b, third, ir_unary(IR_COS, x));
    return x;
  }
  if (name == "cexpi")
    return {ir_unary(IR_COS, x), ir_unary(IR_SIN, x)};
  return count == 1 ? classification(name, x) : nullptr;
}

/* NAME without the suffix that goes with TYPE, such as the f of sqrtf or the f64 of sqrtf64. */
std::string without_suffix(const std::string &name, ir_type type) {
  const char *standard = type == IR_F32 ? "f" : type == IR_F80 ? "l" : "f32x";
  const char *sized = type == IR_F32 ? "f32" : type == IR_F64 ? "f64" : "f64x";
  for (std::string suffix : {standard, sized})
    if (name.size() > suffix.size() && name.rfind(suffix) == name.size() - suffix.size())
      return name.substr(0, name.size() - suffix.size());
  return name;
}

} // namespace

bool lift_math_call(lifter &l, gcall *call, const std::string &name) {
  unsigned count = gimple_call_num_args(call);
  if (!count || !FLOAT_TYPE_P(TREE_TYPE(gimple_call_arg(call, 0))))
    return false;
  std::vector<lifted> arguments;
  for (unsigned i = 0; i < count; i++)
    arguments.push_back(value_of(l, gimple_call_arg(call, i)));
  if (l.refused())
    return true;
  /* Type-generic built-ins have no suffix, and isinf ends as if it had. */
  for (const std::string &stem : {without_suffix(name, arguments[0].real->type), name}) {
    lifted result = arguments[0].imaginary ? complex_function(l, stem, arguments)
                                           : real_function(l, stem, arguments);
    if (result.real) {
      set_result(l, call, result);
      return true;
    }
  }
  return false;
}

} // namespace offramp
