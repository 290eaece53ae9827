/* The maths library and floating constants, in both precisions. */
#define _GNU_SOURCE
#include "check.h"
#include <float.h>

enum { N = 64, RESULTS = 64 };

#define RESULTS_OF(T, F, out, x, y)                                                                \
  do {                                                                                             \
    int k = 0, exponent, quotient;                                                                 \
    T whole, sine, cosine;                                                                         \
    out[k++] = acos##F(x), out[k++] = acosh##F(y), out[k++] = asin##F(x);                          \
    out[k++] = asinh##F(x), out[k++] = atan##F(x), out[k++] = atan2##F(x, y);                      \
    out[k++] = atanh##F(x), out[k++] = cbrt##F(x), out[k++] = ceil##F(x * y);                      \
    out[k++] = copysign##F(y, x), out[k++] = cos##F(x), out[k++] = cosh##F(x);                     \
    out[k++] = erf##F(x), out[k++] = erfc##F(x), out[k++] = exp##F(x);                             \
    out[k++] = exp10##F(x), out[k++] = exp2##F(x), out[k++] = expm1##F(x);                         \
    out[k++] = fdim##F(y, x), out[k++] = floor##F(x * y), out[k++] = fma##F(x, y, x);              \
    out[k++] = fmax##F(x, NAN), out[k++] = fmin##F(x, y), out[k++] = fmod##F(y, x);                \
    out[k++] = hypot##F(x, y), out[k++] = lgamma##F(y), out[k++] = log##F(y);                      \
    out[k++] = log10##F(y), out[k++] = log1p##F(x), out[k++] = log2##F(y);                         \
    out[k++] = logb##F(x), out[k++] = nextafter##F(x, y) - x > 0, out[k++] = pow##F(y, x);         \
    out[k++] = remainder##F(y, x), out[k++] = rint##F(y), out[k++] = round##F(y);                  \
    out[k++] = sinh##F(x), out[k++] = sqrt##F(y), out[k++] = tan##F(x);                            \
    out[k++] = tanh##F(x), out[k++] = tgamma##F(y), out[k++] = trunc##F(x * y);                    \
    out[k++] = fabs##F(x), out[k++] = ldexp##F(x, (int)y), out[k++] = ilogb##F(x);                 \
    out[k++] = lround##F(y), out[k++] = lrint##F(y), out[k++] = nearbyint##F(y);                   \
    out[k++] = frexp##F(y, &exponent), out[k++] = exponent;                                        \
    out[k++] = modf##F(y, &whole), out[k++] = whole;                                               \
    out[k++] = remquo##F(y, x, &quotient), out[k++] = quotient % 8;                                \
    sincos##F(y, &sine, &cosine), out[k++] = sine, out[k++] = cosine;                              \
    out[k++] = x < 0 ? -INFINITY : NAN;                                                            \
    out[k++] = !!signbit(x) + 2 * !!isnan(out[56]) + 4 * !!isinf(out[56]);                         \
    out[k++] = !!signbit(x > 0 ? x : -(T)0);                                                       \
    out[k++] = x > 0 ? FLT_MAX : (T)0.1;                                                           \
    while (k < RESULTS)                                                                            \
      out[k++] = 0;                                                                                \
  } while (0)

#define TEST(T, F, tolerance)                                                                      \
  do {                                                                                             \
    static T x[N], y[N], got[N][RESULTS], want[RESULTS];                                           \
    FILL(i, N, x, (i % 2 ? 1 : -1) * (0.05 + 0.9 * random_unit()));                                \
    FILL(i, N, y, 1.1 + 6 * random_unit());                                                        \
    _Pragma("acc parallel loop copyin(x, y) copyout(got)") for (int i = 0; i < N; i++)             \
        RESULTS_OF(T, F, got[i], x[i], y[i]);                                                      \
    for (int i = 0; i < N; i++) {                                                                  \
      RESULTS_OF(T, F, want, x[i], y[i]);                                                          \
      CHECK_ARRAYS_NEAR(got[i], want, RESULTS, tolerance);                                         \
    }                                                                                              \
  } while (0)

int main(void) {
  TEST(float, f, 4e-6);
  TEST(double, , 1e-14);
  return 0;
}
