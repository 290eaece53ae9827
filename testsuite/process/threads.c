/* Sixteen host threads map, launch and wait at once, on data of their own and on shared data.
   SPDX-License-Identifier: MIT */
/* { dg-options "-pthread" } */
/* { dg-also-on emulator } */
/* { dg-option-sets "-O2 -g" } */
#include "check.h"
#include <openacc.h>
#include <pthread.h>

enum { THREADS = 16, ROUNDS = 12, N = 500, LARGE = 40000 };
static int table[N], rows[THREADS][N], visits;
static pthread_barrier_t start;

/* The table comes and goes with whichever threads happen to hold it. */
static void reduce_shared(int me) {
  long sum = me;
#pragma acc parallel loop copyin(table) reduction(+ : sum)
  for (int i = 0; i < N; i++)
    sum += table[i];
  CHECK_EQUAL(sum, me + N * (N - 1) / 2);
}

/* Neighbouring rows touch, and four threads share each queue. */
static void update_own_row(int me, int round) {
  int *row = rows[me], queue = me % 4;
#pragma acc enter data copyin(row[0 : N], table) async(queue)
#pragma acc parallel loop present(row[0 : N], table) async(queue)
  for (int i = 0; i < N; i++)
    row[i] += table[i] + me;
#pragma acc exit data copyout(row[0 : N]) delete (table) async(queue)
#pragma acc wait(queue)
  CHECK_EACH(i, N, row, (round + 1) * (i + me));
}

static void pass_between_queues(int me) {
  int *large = malloc(LARGE * sizeof *large), *device = acc_malloc(N * sizeof *device);
  FILL(i, LARGE, large, (int)i);
  acc_copyin_async(large, LARGE * sizeof *large, me);
#pragma acc parallel loop deviceptr(device) async(me)
  for (int i = 0; i < N; i++)
    device[i] = me;
#pragma acc parallel loop present(large[0 : LARGE]) deviceptr(device) wait(me) async(me + 1)
  for (int i = 0; i < N; i++)
    large[i] += device[i];
  acc_copyout_async(large, LARGE * sizeof *large, me + 1);
  while (!acc_async_test(me + 1))
    acc_wait_all();
  CHECK_EACH(i, N + 10, large, i + (i < N ? me : 0));
  acc_free(device);
  free(large);
}

static void offload(int me) {
  int *own = malloc(N * sizeof *own), *shared = table, sum = 0;
#pragma offload target(mic : 0) in(shared : length(N))out(own : length(N)) signal(own)
  for (int i = 0; i < N; i++)
    own[i] = shared[i] * me;
#pragma offload_wait target(mic : 0) wait(own)
#pragma offload target(mic : 0) in(own : length(N))
  for (int i = 0; i < N; i++)
    sum += own[i];
  CHECK_EQUAL(sum, me * N * (N - 1) / 2);
  free(own);
}

static void *work_in_leo(void *number) {
  for (int round = 0; round < ROUNDS; round++)
    offload((int)(intptr_t)number);
  return NULL;
}

static void count_visit(void) {
#pragma acc parallel loop present(visits)
  for (int i = 0; i < 10; i++) {
#pragma acc atomic
    visits++;
  }
}

static void *work(void *number) {
  int me = (int)(intptr_t)number;
  pthread_barrier_wait(&start); /* They race to open the device and load the kernels too. */
  for (int round = 0; round < ROUNDS; round++) {
    reduce_shared(me);
    update_own_row(me, round);
    pass_between_queues(me);
  }
  return NULL;
}

static void *visit(void *unused) {
  for (int round = 0; round < ROUNDS; round++)
    count_visit();
  return unused;
}

static void on_all_threads(void *(*function)(void *)) {
  pthread_t threads[THREADS];
  for (intptr_t i = 0; i < THREADS; i++)
    CHECK(!pthread_create(&threads[i], NULL, function, (void *)i));
  for (int i = 0; i < THREADS; i++)
    CHECK(!pthread_join(threads[i], NULL));
}

int main(void) {
  FILL(i, N, table, (int)i);
  pthread_barrier_init(&start, NULL, THREADS);
  on_all_threads(work);
  on_all_threads(work_in_leo);
#pragma acc data copy(visits)
  on_all_threads(visit);
  CHECK_EQUAL(visits, THREADS * ROUNDS * 10);
  CHECK(acc_get_device_type() == acc_device_host || !acc_is_present(table, sizeof table));
}
