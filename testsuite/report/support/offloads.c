/* LEO's forms of a forgotten transfer, a race and a copy inside a loop.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include <stdio.h>
#include <stdlib.h>

enum { N = 1000 };

int main(void) {
  double *a = calloc(N, sizeof *a), *b = calloc(N, sizeof *b), sum = 0;
#pragma offload_transfer target(mic : 0) signal(a) in(a : length(N) free_if(0))
#pragma offload_wait target(mic : 0) wait(a)
  a[12] = 0.1;
  for (int step = 0; step < 5; step++) { /* TIME_LOOP */
#pragma offload target(mic : 0) nocopy(a : length(N) alloc_if(0) free_if(0)) in(b : length(N))
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < N; i++)
      sum += a[i] + b[i]; /* STALE */
  }
  int bins[4] = {0};
#pragma offload target(mic : 0)
#pragma omp parallel for
  for (int i = 0; i < N; i++)
    bins[i % 4]++; /* RACE */
  printf("%g\n", sum + !bins[0]);
  if (getenv("ASKS_FOR_FREED_DATA")) {
#pragma offload_transfer target(mic : 0) out(b : length(N) alloc_if(0))
  }
#pragma offload_wait target(mic : 0) wait(b) if (getenv("WAITS_FOR_NO_SIGNAL") != NULL)
  return 0;
}
