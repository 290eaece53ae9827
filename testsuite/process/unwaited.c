/* `main` returns while copies to its own variables are still queued.
   SPDX-License-Identifier: MIT */
/* { dg-languages c c++ } */
/* { dg-devices separate } */
/* { dg-stdout "^sum 1999000$" } */
#include "check.h"

enum { N = 2000 };
static long total;

static void report(void) {
  printf("sum %ld\n", total);
}

static void start(double *values) {
#pragma acc parallel loop copy(values[0 : N]) reduction(+ : total) async
  for (int i = 0; i < N; i++) {
    total += (long)values[i];
    values[i] = -1;
  }
}

int main(void) {
  double values[N];
  FILL(i, N, values, (double)i);
  /* After the runtime's own handler is set, so that this one runs before it. */
#pragma acc init
  CHECK(!atexit(report));
  start(values);
  return 0;
}
