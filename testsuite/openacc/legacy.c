/* The directives and headers of PGI's Accelerator model, whose bounds are first:last. */
/* { dg-languages c c++ } */
#include "check.h"

#include <accel.h>
#include <accelmath.h>

enum { N = 60, M = 33 };

static float grid[N][M], next[N][M];

static void product(float *a, const float *b, const float *c, int n) {
  int i, j, k;
#pragma acc data region copyout(a[0:n * n - 1]), copyin(b[0:n * n - 1], c[0:n * n - 1])
#pragma acc region for parallel, vector(8) private(j, k)
  for (i = 0; i < n; i++) {
#pragma acc for parallel(4), vector(8) kernel
    for (j = 0; j < n; j++) {
      a[i * n + j] = 0;
#pragma acc for seq unroll(4) shortloop
      for (k = 0; k < n; k++)
        a[i * n + j] += b[i * n + k] * c[k * n + j];
    }
  }
}

static void check_product(void) {
  float a[M * M + 1], b[M * M], c[M * M];
  FILL(i, M * M, b, i % M == i / M ? 2 : 0);
  FILL(i, M * M, c, i);
  a[M * M] = -1;
  product(a, b, c, M);
  CHECK_EACH(i, M * M + 1, a, i < M * M ? 2 * i : -1);
}

static void relax(void) {
  FILL_ALL(float, grid, at_);
#pragma acc data region copy(grid[0:N - 1][0:M - 1]) local(next)
  {
#pragma acc region
    {
#pragma acc for host
      for (int step = 0; step < 2; step++) {
#pragma acc for independent cache(grid) seq(2) parallel
        for (int i = 0; i < N; i++)
          for (int j = 0; j < M; j++)
            next[i][j] = fabsf(-grid[i][j]) + 1;
        for (int i = 0; i < N; i++)
          for (int j = 0; j < M; j++)
            grid[i][j] = next[i][j];
      }
    }
#pragma acc update host(grid[N - 1:N - 1][0:M - 1])
    CHECK_EQUAL(grid[N - 1][M - 1], N * M + 1);
    grid[N - 1][M - 1] = 0;
#pragma acc updatein(grid [N - 1:N - 1] [M - 1:M - 1])
#pragma acc updateout(grid [0:0])
    CHECK_EQUAL(grid[0][M - 1], M + 1);
  }
  CHECK_EACH(i, N * M, (float *)grid, i < N * M - 1 ? i + 2 : 0);
}

/* A region covers what its subscripts reach, however its bounds were meant. */
static void either_bounds(int n) {
  float *in = (float *)malloc(n * sizeof *in), *out = (float *)malloc((n + 1) * sizeof *out);
  int *order = (int *)malloc(n * sizeof *order);
  FILL(i, n, in, i);
  FILL(i, n, order, n - 1 - i);
  FILL(i, n + 1, out, -1);
  float sum = 0;
#pragma acc region for copyin(in[0:n - 1], order[0:n]) copyout(out[0:n]) if (n > 1)
  for (int i = 0; i < n; i++) {
    out[i] = sqrtf(in[order[i]] * in[order[i]]);
    sum += out[i];
  }
  CHECK_EACH(i, n + 1, out, n - 1 - i);
  CHECK_EQUAL(sum, n * (n - 1) / 2);
#pragma acc data region pcopyin(in[:n]) pcopyout(out[:n])
#pragma acc region
  for (int i = 0; i < n; i++)
    out[i] = in[i];
  CHECK_EACH(i, n + 1, out, i < n ? i : -1);
  free(in), free(out), free(order);
}

int main(void) {
  acc_init(acc_get_device());
  acc_set_deviceid(acc_get_deviceid(0, acc_get_device()));
  check_product();
  relax();
  either_bounds(N);
  return 0;
}
