/* The sizes and right answers of the workloads that workloads.c and offload.c both have.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "harness.h"

#define TRIAD_LENGTH (small ? 1L << 22 : 1L << 27)
#define SGEMM_SIDE (small ? 768 : 4096)
#define JACOBI_SIDE (small ? 1024 : 8192)

static int is_triad(long n, const double *a, const double *b, const double *c) {
  int ok = 1;
  for (long i = 0; i < n; i++)
    ok &= near(a[i], b[i] + 0.4 * c[i], 1e-12);
  return ok;
}

static int is_product(int n, const float *a, const float *b, const float *c) {
  int ok = 1;
  for (int sample = 0; sample < 2000; sample++) {
    int i = next_random() % n, j = next_random() % n;
    double want = 0;
    for (int k = 0; k < n; k++)
      want += (double)a[i * n + k] * b[k * n + j];
    ok &= near(c[i * n + j], want, 2e-5);
  }
  return ok;
}

#define AVERAGE(grid, i, j)                                                                        \
  (0.25 * ((grid)[((i)-1) * n + (j)] + (grid)[((i) + 1) * n + (j)] + (grid)[(i)*n + (j)-1] +       \
           (grid)[(i)*n + (j) + 1]))

static int is_jacobi_step(int n, const double *old, const double *next, double error) {
  int ok = 1;
  double want = 0;
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++) {
      ok &= near(next[i * n + j], AVERAGE(old, i, j), 1e-12);
      want = fmax(want, fabs(next[i * n + j] - old[i * n + j]));
    }
  return ok && near(error, want, 1e-12);
}
