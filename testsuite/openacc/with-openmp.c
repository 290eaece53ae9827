/* OpenMP threads each use the device, and a loop may carry both kinds of directive. */
/* { dg-options -fopenmp } */
#include "check.h"
#include <omp.h>

enum { THREADS = 3, N = 30011 };
static int rows[THREADS][N];

static int simd_sum(const int *row, int width) {
  int sum = 0;
#pragma omp simd reduction(+:sum)
  for (int j = 0; j < width; j++)
    sum += row[j];
  return sum;
}

/* Directives that are meant for a build without OpenACC. */
static void openmp_inside(void) {
  long total = 0;
  int j;
#pragma acc kernels
  {
#pragma omp parallel for shared(rows) private(j) collapse(2)
    for (int i = 0; i < THREADS; i++)
      for (j = i; j < N; j++)
        rows[i][j] = 2;
#pragma omp parallel for simd reduction(+:total)
    for (int i = 0; i < 100; i += 2) {
      if (i == 4)
        continue;
      total += simd_sum(rows[0], i);
    }
  }
  CHECK_EQUAL(total, 2 * (2450 - 4));
  CHECK_EACH(i, N, rows[2], i < 2 ? i + 2 : 2);
}

int main(void) {
  long total = 0;
#pragma omp parallel num_threads(THREADS) reduction(+:total)
  {
    int id = omp_get_thread_num(), *row = rows[id];
    long sum = 0;
#pragma acc parallel loop copyout(row[0:N]) reduction(+:sum) async(id)
    for (int i = 0; i < N; i++)
      sum += row[i] = i % 10 + id;
#pragma acc wait(id)
    total += sum;
  }
  for (int id = 0; id < THREADS; id++) {
    CHECK_EACH(i, N, rows[id], i % 10 + id);
    for (int i = 0; i < N; i++)
      total -= rows[id][i];
  }
  CHECK_EQUAL(total, 0);

#pragma acc parallel loop
#pragma omp parallel for
  for (int i = 0; i < N; i++)
    rows[0][i] = i;
#pragma omp parallel for
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    rows[0][i] += 1;
  CHECK_EACH(i, N, rows[0], i + 1);
  openmp_inside();
}
