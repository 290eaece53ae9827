/* The OpenMP threads and tasks that a region's callee starts see the device's variables.
   SPDX-License-Identifier: GPL-3.0-or-later */
/* { dg-options -fopenmp } */
/* { dg-fallback gpu } */
#include "check.h"
#include <openacc.h>

enum { N = 64 };

static int marks[N];
#pragma acc declare create(marks)

static int mark_all(void) {
  int total = 0;
#pragma omp parallel num_threads(4)
  {
#pragma omp for schedule(static, 1)
    for (int i = 0; i < N; i++)
      marks[i] = i;
  }
#pragma omp parallel for schedule(dynamic) num_threads(4)
  for (int i = 0; i < N; i++)
    marks[i] *= 2;
#pragma omp parallel num_threads(4) reduction(task, + : total)
#pragma omp single
  for (int i = 0; i < N; i++) {
#pragma omp task in_reduction(+ : total)
    total += ++marks[i];
  }
  return total;
}

int main(void) {
  int total;
#pragma acc serial copyout(total) /* { dg-warning "host thread" } */
  total = mark_all();
  if (acc_deviceptr(marks) != marks)
    CHECK_EACH(i, N, marks, 0);
#pragma acc update self(marks)
  CHECK_EACH(i, N, marks, 2 * i + 1);
  CHECK_EQUAL(total, N * N);
}
