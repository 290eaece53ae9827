/* Host threads that map the same data at once never see it half made, nor lose each other's work.
   SPDX-License-Identifier: MIT */
/* { dg-options -pthread } */
/* { dg-option-sets -O2 } */
#include "check.h"
#include <pthread.h>

enum { THREADS = 16, N = 64, ROUNDS = 40 };
static int weights[N], sums[THREADS][N];

static void *work(void *argument) {
  long own = (long)argument;
  for (int round = 0; round < ROUNDS; round++) {
#pragma acc parallel loop copyin(weights) copy(sums)
    for (int i = 0; i < N; i++)
      sums[own][i] += weights[i];
  }
  return NULL;
}

int main(void) {
  FILL(i, N, weights, i + 1);
  pthread_t threads[THREADS];
  for (long i = 0; i < THREADS; i++)
    CHECK(pthread_create(&threads[i], NULL, work, (void *)i) == 0);
  for (int i = 0; i < THREADS; i++)
    pthread_join(threads[i], NULL);
  for (int own = 0; own < THREADS; own++)
    CHECK_EACH(i, N, sums[own], ROUNDS * (i + 1));
  return 0;
}
