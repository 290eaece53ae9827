/* A matrix product with a bias, as it would be written for Sunway's swacc.
   SPDX-License-Identifier: MIT */
#include <stdio.h>

enum { M = 256, N = 512, K = 128 };

static float a[M][N], b[N][K], c[M][K], bias[K];

static void multiply(void) {
  int i, j, k;
  // clang-format off
#pragma acc parallel loop local(i, j, k) copyin(a) copy(c) swapin(b(dimension order:1, 2))
  for (i = 0; i < M; i++) {
#pragma acc loop tile(8) annotate(tilemask(c))
    for (k = 0; k < K; k++)
      for (j = 0; j < N; j++)
        c[i][k] += a[i][j] * b[j][k];
  }
#pragma acc parallel loop copyin(bias) copy(c) annotate(entire(bias))
  for (i = 0; i < M; i++)
    for (k = 0; k < K; k++)
      c[i][k] += bias[k];
  // clang-format on
}

int main(void) {
  for (int j = 0; j < N; j++)
    a[1][j] = b[j][2] = bias[2] = 2;
  multiply();
  printf("c[1][2] = %g\n", c[1][2]);
  return 0;
}
