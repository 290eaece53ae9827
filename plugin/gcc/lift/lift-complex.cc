/* Complex arithmetic and <complex.h>, on pairs of real values.
   SPDX-License-Identifier: GPL-3.0-or-later

   Finite operands give C's results up to rounding.  An infinite operand can give NaN where C's
   Annex G recovers an infinity. */
#include "gcc/lift/lifter.h"

namespace offramp {
namespace {

/* A real value in a variable, so that formulas can be written as they are read. */
class number {
public:
  number(lifter &l, ir_expr *value) : l(&l), expr(ir_let(&l.b, nullptr, value)) {
  }
  number apply(ir_op op) const {
    return {*l, ir_unary(op, expr)};
  }
  number apply(ir_op op, const number &other) const {
    return {*l, ir_binary(op, expr, other.expr)};
  }
  number constant(long double value) const {
    return {*l, ir_float(expr->type, value)};
  }
  number is_zero() const {
    return {*l, ir_binary_int(IR_EQ, expr, 0)};
  }
  number choose(const number &yes, const number &no) const {
    return {*l, ir_select(expr, yes.expr, no.expr)};
  }

  lifter *l;
  ir_expr *expr;
};

number operator+(const number &a, const number &b) {
  return a.apply(IR_ADD, b);
}
number operator-(const number &a, const number &b) {
  return a.apply(IR_SUB, b);
}
number operator*(const number &a, const number &b) {
  return a.apply(IR_MUL, b);
}
number operator/(const number &a, const number &b) {
  return a.apply(IR_DIV, b);
}
number operator-(const number &a) {
  return a.apply(IR_NEG);
}

struct pair {
  number x, y;
};

pair pair_of(lifter &l, lifted value) {
  return {{l, value.real}, {l, value.imaginary}};
}

lifted parts_of(const pair &z) {
  return {z.x.expr, z.y.expr};
}

pair product(const pair &a, const pair &b) {
  return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

/* Smith's method, which squares nothing and so does not overflow early. */
pair quotient(const pair &a, const pair &b) {
  number steep = b.x.apply(IR_ABS).apply(IR_LT, b.y.apply(IR_ABS));
  number large = steep.choose(b.y, b.x), small = steep.choose(b.x, b.y);
  number ratio = small.is_zero().choose(small, small / large);
  number scale = large + small * ratio;
  number first = steep.choose(a.y, a.x), second = steep.choose(a.x, a.y);
  number part = first * ratio;
  return {(first + second * ratio) / scale, steep.choose(part - second, second - part) / scale};
}

pair exponential(const pair &z) {
  number size = z.x.apply(IR_EXP);
  return {size * z.y.apply(IR_COS), z.y.is_zero().choose(z.y, size * z.y.apply(IR_SIN))};
}

pair logarithm(const pair &z) {
  return {z.x.apply(IR_HYPOT, z.y).apply(IR_LOG), z.y.apply(IR_ATAN2, z.x)};
}

pair square_root(const pair &z) {
  number half = z.x.constant(0.5L);
  number large = (half * z.x.apply(IR_HYPOT, z.y) + half * z.x.apply(IR_ABS)).apply(IR_SQRT);
  number small = large.is_zero().choose(large, half * z.y.apply(IR_ABS) / large);
  number negative = z.x.apply(IR_LT, z.x.constant(0));
  return {negative.choose(small, large), negative.choose(large, small).apply(IR_COPYSIGN, z.y)};
}

pair hyperbolic_sine(const pair &z) {
  return {z.x.apply(IR_SINH) * z.y.apply(IR_COS), z.x.apply(IR_COSH) * z.y.apply(IR_SIN)};
}

pair hyperbolic_cosine(const pair &z) {
  return {z.x.apply(IR_COSH) * z.y.apply(IR_COS), z.x.apply(IR_SINH) * z.y.apply(IR_SIN)};
}

pair hyperbolic_tangent(const pair &z) {
  number real = z.x.apply(IR_TANH), imaginary = z.y.apply(IR_TAN);
  return quotient({real, imaginary}, {real.constant(1), real * imaginary});
}

pair times_i(const pair &z) {
  return {-z.y, z.x};
}

pair over_i(const pair &z) {
  return {z.y, -z.x};
}

pair power(const pair &base, const pair &exponent) {
  pair general = exponential(product(exponent, logarithm(base)));
  number vanishes = base.x.is_zero().apply(IR_AND, base.y.is_zero());
  vanishes = vanishes.apply(IR_AND, exponent.x.apply(IR_GT, exponent.x.constant(0)));
  number zero = base.x.constant(0);
  return {vanishes.choose(zero, general.x), vanishes.choose(zero, general.y)};
}

/* Integer parts may wrap, so they are added and multiplied without a sign. */
lifted without_sign(lifted value) {
  if (!value.real || ir_is_float(value.real->type))
    return value;
  ir_type type = unsigned_of(value.real->type);
  return {ir_convert(type, value.real), ir_convert(type, value.imaginary)};
}

} // namespace

lifted complex_operation(lifter &l, tree_code code, lifted a, lifted b) {
  if (CONVERT_EXPR_CODE_P(code) || code == PAREN_EXPR)
    return a;
  a = without_sign(a);
  b = without_sign(b);
  auto by_parts = [&](ir_op op) {
    return lifted(ir_binary(op, a.real, b.real), ir_binary(op, a.imaginary, b.imaginary));
  };
  switch (code) {
  case PLUS_EXPR:
    return by_parts(IR_ADD);
  case MINUS_EXPR:
    return by_parts(IR_SUB);
  case NEGATE_EXPR:
    return {ir_unary(IR_NEG, a.real), ir_unary(IR_NEG, a.imaginary)};
  case CONJ_EXPR:
    return {a.real, ir_unary(IR_NEG, a.imaginary)};
  case MULT_EXPR:
  case RDIV_EXPR: {
    pair left = pair_of(l, a), right = pair_of(l, b);
    return parts_of(code == MULT_EXPR ? product(left, right) : quotient(left, right));
  }
  case EQ_EXPR:
  case NE_EXPR: {
    lifted parts = by_parts(code == EQ_EXPR ? IR_EQ : IR_NE);
    return ir_binary(code == EQ_EXPR ? IR_AND : IR_OR, parts.real, parts.imaginary);
  }
  default:
    refuse(l, "it divides complex integers");
    return a;
  }
}

lifted complex_function(lifter &l, const std::string &name, const std::vector<lifted> &arguments) {
  static const std::map<std::string, pair (*)(const pair &)> functions = {
      {"cexp", exponential},
      {"clog", logarithm},
      {"csqrt", square_root},
      {"csinh", hyperbolic_sine},
      {"ccosh", hyperbolic_cosine},
      {"ctanh", hyperbolic_tangent},
      {"csin", [](const pair &z) { return over_i(hyperbolic_sine(times_i(z))); }},
      {"ccos", [](const pair &z) { return hyperbolic_cosine(times_i(z)); }},
      {"ctan", [](const pair &z) { return over_i(hyperbolic_tangent(times_i(z))); }},
      {"conj", [](const pair &z) {
         return pair{z.x, -z.y};
       }}};
  lifted z = arguments[0];
  if (name == "cpow" && arguments.size() == 2 && arguments[1].imaginary) {
    pair base = pair_of(l, z);
    return parts_of(power(base, pair_of(l, arguments[1])));
  }
  if (name == "cabs")
    return ir_binary(IR_HYPOT, z.real, z.imaginary);
  if (name == "carg")
    return ir_binary(IR_ATAN2, z.imaginary, z.real);
  if (name == "creal" || name == "cimag")
    return name == "creal" ? z.real : z.imaginary;
  auto found = functions.find(name);
  return found == functions.end() ? lifted() : parts_of(found->second(pair_of(l, z)));
}

} // namespace offramp
