/* Heat spreads along a rod, one end of which the host warms every fifty steps.
   SPDX-License-Identifier: MIT

   doc/tools.md follows it from slow (-DSTAGE=1) through wrong (-DSTAGE=2) to right. */
#include <stdio.h>

enum { N = 1 << 20, STEPS = 200 };
static double now[N], next[N];

int main(void) {
#if STAGE != 1
#pragma acc data copy(now) create(next)
#endif
  for (int step = 0; step < STEPS; step++) {
    if (step % 50 == 0) {
      now[0] += 25;
#if STAGE != 1 && STAGE != 2
#pragma acc update device(now[0 : 1])
#endif
    }
#pragma acc parallel loop
    for (int i = 1; i < N - 1; i++)
      next[i] = (now[i - 1] + 2 * now[i] + now[i + 1]) / 4;
#pragma acc parallel loop
    for (int i = 1; i < N - 1; i++)
      now[i] = next[i];
  }
  printf("%.4f degrees\n", now[5]);
}
