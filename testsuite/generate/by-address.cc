/* Host code passes every kind of value to routines that were not inlined.
   SPDX-License-Identifier: GPL-3.0-or-later */
/* { dg-devices host multicore emulator } */
/* { dg-options -fplugin-arg-offramp-gpu=none } */
/* { dg-option-sets -O0 "-O2 -g" "-O2 -g -flto" } */
/* { dg-additional-sources support/values.cc } */
#include "check.h"
#include "support/values.h"

int main() {
  enum { N = 5000 };
  static double sums[N];
  static long long wide[N];
#pragma acc parallel loop copyout(sums, wide)
  for (int i = 0; i < N; i++) {
    pair p = swapped({(float)i, 2}, nothing(), true); /* { dg-warning "OpenCL" } */
    large l = {{1, 2, 3, 4, (double)i}};
    large m = doubled(l, (signed char)-3);
    __complex__ float z = i;
    z = turned(z);
    counted c = copied(counted(i));
    swapped(p, nothing(), false);
    wide[i] = 1;
    bump(&wide[i]);
    wide[i] *= 3;
    sums[i] = p.a + 10 * p.b + l.v[4] + m.v[4] + __imag__ z + c.value + (c.self == &c);
  }
  CHECK_EACH(i, N, sums, 2 + 10 * i + i + (2 * i - 3) + i + i + 1 + 1);
  CHECK_EACH(i, N, wide, 6);
}
