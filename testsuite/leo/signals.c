/* Directives with `signal` keep the order that their data needs.
   SPDX-License-Identifier: MIT */
/* { dg-devices separate } */
/* { dg-options -fopenmp } */
#include "check.h"

#define ALLOC alloc_if(1) free_if(0)
#define REUSE alloc_if(0) free_if(0)
#define FREE alloc_if(0) free_if(1)

enum { N = 1000, CHUNKS = 50 };
static int whole[CHUNKS * N], spare[N];

/* There are more signals than queues, and the loop's counter moves on while they are pending. */
static void pipeline(int *p) {
  int chunk;
  FILL(i, CHUNKS * N, p, i);
#pragma offload_transfer target(mic : 0) nocopy(p : length(CHUNKS *N) ALLOC)
  for (chunk = 0; chunk < CHUNKS; chunk++) {
#pragma offload target(mic : 0) inout(p [chunk * N:N] : REUSE) signal(p + chunk)
    for (int i = chunk * N; i < (chunk + 1) * N; i++)
      p[i] = chunk + (i >= N ? p[i - N] : 0);
  }
  for (chunk = 0; chunk < CHUNKS; chunk++) {
#pragma offload_wait target(mic : 0) wait(p + chunk)
    CHECK_EACH(i, N, p + chunk * N, chunk * (chunk + 1) / 2);
  }
#pragma offload_transfer target(mic : 0) nocopy(p : FREE)
}

static void without_waits(int *p) {
  FILL(i, N, p, 1);
#pragma offload_transfer target(mic : 0) nocopy(p : length(N) ALLOC)
#pragma offload_transfer target(mic : 0) in(p : length(N) REUSE)signal(0)
  for (int round = 0; round < 20; round++) {
#pragma offload target(mic : 0) nocopy(p) signal(-2)
#pragma omp parallel for
    for (int i = 0; i < N; i++)
      p[i] += round;
  }
#pragma offload_transfer target(mic : 0) out(p [0:10] : FREE)
#pragma offload_wait target(mic : 0) wait(-2, 0)
  CHECK_EACH(i, N, p, i < 10 ? 191 : 1);
}

int main(void) {
  pipeline(whole);
  without_waits(spare);
  return 0;
}
