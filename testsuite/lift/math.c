/* The parts of <math.h> and <complex.h> that are made of several operations. */
/* { dg-option-sets -O2 "-O0 -fno-builtin" } */
#define _GNU_SOURCE
#include "check.h"
#include <complex.h>

enum { N = 96, REALS = 20, COMPLEXES = 16 };

static void real_functions(double x, double y, double *out) {
  int exponent;
  double whole;
  *out++ = isfinite(x) ? lround(x) + llrint(x) + lroundf(x) : 0;
  *out++ = !!isnan(x) + 2 * !!isinf(x) + 4 * !!isfinite(x) + 8 * !!isnormal(x);
  *out++ = isnan(x) ? 0 : !!signbit(x) + 2 * !!signbit((float)x);
  *out++ = fpclassify(x);
  *out++ = isless(x, y) + 2 * isgreaterequal(x, y) + 4 * islessgreater(x, y);
  *out++ = isunordered(x, y) + 2 * !(x <= y);
  *out++ = frexp(x, &exponent);
  *out++ = isfinite(x) ? exponent : 0;
  *out++ = modf(x, &whole);
  *out++ = whole;
  sincos(x, out, out + 1);
  out += 2;
  *out++ = ldexp(x, 3) + scalbn(x, -2);
  *out++ = pow(x, 2) + pow(y, -1) + pow(y, 3);
  *out++ = __builtin_powi(y, 5);
  *out++ = nearbyint(x);
  *out++ = fmin(x, y) + fabsf((float)y);
  *out++ = x < y ? x : y;
  *out++ = x > 1e300 ? -INFINITY : NAN;
  *out++ = x * 0x1p-1074 * 0x1p1000;
}

static void complex_functions(double complex z, double complex w, double complex *out) {
  *out++ = z * w - conj(z);
  *out++ = z / w;
  *out++ = 2 / w + z / 3;
  *out++ = (z * 1e200) / (w * 1e200);
  *out++ = cabs(z) + I * carg(z);
  *out++ = cexp(z);
  *out++ = cexp(I * creal(z));
  *out++ = clog(w);
  *out++ = csqrt(z);
  *out++ = cpow(w, z / 4);
  *out++ = csin(z);
  *out++ = ccos(z);
  *out++ = ctan(z);
  *out++ = csinh(z) + 2 * ccosh(z);
  *out++ = ctanh(z);
  *out++ = (z == w) + 2 * (z != 0) + (double complex)(float complex)z;
}

int main(void) {
  static double x[N] = {0, -0.0, 2.5, -3.5, INFINITY, -INFINITY, NAN, 1e-310}, y[N];
  static double reals[N][REALS];
  static double complex z[N] = {0, -4, 3 * I}, w[N], complexes[N][COMPLEXES];
  FILL(i, N - 8, x + 8, 20 * random_unit() - 10);
  FILL(i, N, y, 1 + random_unit());
  FILL(i, N - 3, z + 3, CMPLX(6 * random_unit() - 3, 6 * random_unit() - 3));
  FILL(i, N, w, CMPLX(random_unit() - 0.4, random_unit() - 0.6));
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    real_functions(x[i], y[i], reals[i]);
    complex_functions(z[i], w[i], complexes[i]);
  }
  for (int i = 0; i < N; i++) {
    double want[REALS];
    double complex wanted[COMPLEXES];
    real_functions(x[i], y[i], want);
    complex_functions(z[i], w[i], wanted);
    CHECK_ARRAYS_NEAR(reals[i], want, REALS, 1e-13);
    CHECK_ARRAYS_NEAR((double *)complexes[i], (double *)wanted, 2 * COMPLEXES, 1e-12);
  }
}
