/* Atomics on complex values and on C's bool. */
#include "check.h"

#include <complex.h>

enum { N = 1001 };

int main(void) {
  _Alignas(8) float complex sum = 0, turned = 1, shifted = 0, last[N];
  double complex wide = 0;
  _Bool set = 0, toggled = 0, before[N];
#pragma acc parallel loop copyout(last, before)
  for (int i = 0; i < N; i++) {
#pragma acc atomic
    sum += 1 + 2 * I;
#pragma acc atomic
    turned *= I;
#pragma acc atomic capture
    last[i] = shifted += 1;
#pragma acc atomic
    wide -= i - I;
#pragma acc atomic capture
    before[i] = set++;
#pragma acc atomic
    toggled = !toggled;
  }
  CHECK(sum == N + 2 * N * I && turned == I && shifted == N);
  CHECK(wide == -N * (N - 1) / 2 + N * I && set && toggled);
  int total = 0, first = 0;
  for (int i = 0; i < N; i++) {
    total += (int)crealf(last[i]);
    first += !before[i];
  }
  CHECK_EQUAL(total, N * (N + 1) / 2);
  CHECK_EQUAL(first, 1);
}
/* { dg-options "-Wno-bool-operation" } */
