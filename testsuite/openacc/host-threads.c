/* Several host threads share one mapping while each maps and computes on data of its own. */
/* { dg-options -pthread } */
#include "check.h"
#include <pthread.h>

enum { THREADS = 4, N = 503, ROUNDS = 25 };
static int table[N];

static void *work(void *number) {
  int id = *(int *)number, mine[N] = {0};
  for (int round = 1; round <= ROUNDS; round++) {
    long sum = 0;
#pragma acc parallel loop copyin(table) copy(mine) reduction(+:sum)
    for (int i = 0; i < N; i++) {
      mine[i] += table[i] + id;
      sum += table[i];
    }
    CHECK_EQUAL(sum, N * (N - 1) / 2);
    CHECK_EACH(i, N, mine, round * (i + id));
  }
  return NULL;
}

int main(void) {
  pthread_t threads[THREADS];
  int ids[THREADS];
  FILL(i, N, table, i);
  FILL(t, THREADS, ids, t);
  for (int t = 0; t < THREADS; t++)
    CHECK(pthread_create(&threads[t], NULL, work, &ids[t]) == 0);
  for (int t = 0; t < THREADS; t++)
    CHECK(pthread_join(threads[t], NULL) == 0);
}
