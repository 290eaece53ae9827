/* The maths library in both precisions, and special values. */
#include "check.h"

enum { N = 97 };

/* clang-format off */
#define FUNCTIONS(F, s)                                                                            \
  F(sqrt##s(x)) F(cbrt##s(x)) F(exp##s(x)) F(exp2##s(x)) F(expm1##s(x)) F(log##s(x))               \
  F(log2##s(x)) F(log10##s(x)) F(log1p##s(x)) F(pow##s(x, y)) F(pow##s(y, 2)) F(sin##s(y))         \
  F(cos##s(y)) F(tan##s(x)) F(asin##s(x)) F(acos##s(x)) F(atan##s(y)) F(atan2##s(y, x))            \
  F(sinh##s(y)) F(cosh##s(y)) F(tanh##s(y)) F(erf##s(y)) F(erfc##s(y)) F(tgamma##s(x))             \
  F(hypot##s(x, y)) F(fabs##s(y)) F(floor##s(y)) F(ceil##s(y)) F(trunc##s(y)) F(round##s(y))       \
  F(rint##s(y)) F(lround##s(y)) F(fmod##s(y, x)) F(fmin##s(x, y)) F(fmax##s(x, y))                 \
  F(copysign##s(x, y)) F(fma##s(x, y, x)) F(ldexp##s(x, i % 9)) F(frexp##s(y, &exponent))          \
  F(exponent) F(modf##s(y, &whole)) F(whole)
/* clang-format on */
#define ONE(call) +1
#define STORE(call) *result++ = call;
#define COMPARE(call) check_value(__FILE__, __LINE__, #call, i, *result++, call, tolerance);

#define ALL_FUNCTIONS(type, suffix, allowed)                                                       \
  static void all_of_##type(void) {                                                                \
    static type xs[N], ys[N], results[N][FUNCTIONS(ONE, )];                                        \
    const double tolerance = allowed;                                                              \
    FILL_ALL(type, xs, 0.01 + 0.98 * random_unit());                                               \
    FILL_ALL(type, ys, 8 * random_unit() - 4);                                                     \
    _Pragma("acc parallel loop") for (int i = 0; i < N; i++) {                                     \
      type x = xs[i], y = ys[i], whole, *result = results[i];                                      \
      int exponent;                                                                                \
      FUNCTIONS(STORE, suffix)                                                                     \
    }                                                                                              \
    for (int i = 0; i < N; i++) {                                                                  \
      type x = xs[i], y = ys[i], whole, *result = results[i];                                      \
      int exponent;                                                                                \
      FUNCTIONS(COMPARE, suffix)                                                                   \
    }                                                                                              \
  }

ALL_FUNCTIONS(double, , 1e-14)
ALL_FUNCTIONS(float, f, 4e-6)

static int classify(double x) {
  return (isnan(x) != 0) | !!isinf(x) << 1 | !!isfinite(x) << 2 | !!signbit(x) << 3 |
         (x != x) << 4 | !(x < 1) << 5 | (x >= 1) << 6 | (fmax(x, 2) == 2) << 7 | (x / 2 != 0) << 8;
}

static void special_values(void) {
  double values[] = {0.0, -0.0, 1, INFINITY, -INFINITY, NAN, 1e-310, 1.7e308};
  int classes[COUNT(values)];
#pragma acc parallel loop
  for (size_t i = 0; i < COUNT(values); i++)
    classes[i] = classify(values[i]);
  CHECK_EACH(i, COUNT(values), classes, classify(values[i]));
}

/* Division and square root round correctly, and `float` is not computed as `double`. */
static void exact_operations(void) {
  float values[N], results[N];
  FILL_ALL(float, values, 1 + 100 * random_unit());
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    results[i] = sqrtf(values[i]) / values[N - 1 - i] + 1e4f - 1e4f + 1 / values[i];
  CHECK_EACH(i, N, results, sqrtf(values[i]) / values[N - 1 - i] + 1e4f - 1e4f + 1 / values[i]);
}

int main(void) {
  all_of_double();
  all_of_float();
  special_values();
  exact_operations();
}
