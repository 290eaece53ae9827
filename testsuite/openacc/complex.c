/* Complex and Boolean values, in loops and in reductions, and reductions of whole structs. */
/* { dg-oracle } */
/* { dg-options -ffp-contract=off } */
#include "check.h"
#include <complex.h>
#include <stdbool.h>

enum { N = 1031 };

static void complex_numbers(void) {
  static double complex z[N], w[N];
  static float complex small[N];
  double complex sum = 1 + 2 * I, turn = 1;
  FILL(i, N, z, random_below(19) - 9 + random_below(19) * I);
#pragma acc parallel loop reduction(+:sum) reduction(*:turn)
  for (int i = 0; i < N; i++) {
    w[i] = z[i] * conj(z[N - 1 - i]) / (2 * I) + 0.5;
    small[i] = -z[i] * (float complex)z[i] + cimag(z[i]);
    sum += w[i];
    turn *= I;
  }
  /* Adding zero hides the sign of a zero, which the order of a product decides. */
  double results[] = {creal(sum), cimag(sum), creal(turn) + 0.0, cimag(turn) + 0.0};
  SHOW_ALL(double, results);
  SHOW_ALL(double, w);
  SHOW_ALL(float, small);

#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    w[i] = cexp(z[i] / 8) * cabs(z[i]) + csqrt(z[i]);
  for (int i = 0; i < N; i++)
    CHECK_NEAR(cabs(w[i] - cexp(z[i] / 8) * cabs(z[i]) - csqrt(z[i])), 0, 1e-12);
}

static void booleans_and_structs(void) {
  bool all = true, any = false, sum = false;
  struct {
    int count;
    double weights[2];
  } totals = {1, {2, 3}};
#pragma acc parallel loop reduction(&&:all) reduction(||:any) reduction(+:sum, totals)
  for (int i = 0; i < N; i++) {
    all = all && i < N - 1;
    any = any || i == 700;
    sum += i < 256;
    totals.count += 2;
    totals.weights[i % 2] += i;
  }
  double results[] = {all, any, sum, totals.count, totals.weights[0], totals.weights[1]};
  SHOW_ALL(double, results);
}

int main(void) {
  complex_numbers();
  booleans_and_structs();
}
