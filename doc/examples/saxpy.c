/* One loop, whose directive leaves the data to offramp.
   SPDX-License-Identifier: MIT */
#include <stdio.h>

static void saxpy(int n, float a, const float *x, float *y) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    y[i] += a * x[i];
}

int main(void) {
  enum { N = 10000 };
  static float x[N], y[N];
  for (int i = 0; i < N; i++)
    x[i] = y[i] = (float)i;
  saxpy(N, 2, x, y);
  printf("y[%d] = %g\n", N - 1, y[N - 1]);
  return y[N - 1] != 3 * (N - 1);
}
