/* A region may hold any OpenMP, and the device's OpenMP is apart from the host's.
   SPDX-License-Identifier: MIT */
/* { dg-languages c c++ } */
/* { dg-devices emulator } */
/* { dg-any-warning "rules out" } */
/* { dg-options -fopenmp } */
/* { dg-env OFFRAMP_EMULATOR_DEVICES=2 } */
#include "check.h"
#include <offload.h>
#include <pthread.h>

enum { N = 64 };

#pragma offload_attribute(push, target(mic))
int counter = 1, step, grid[N];
static int own = 3;
#pragma omp threadprivate(own)

static int fibonacci(int n) {
  int a = 0, b = 0;
  if (n < 2)
    return n * counter;
#pragma omp task shared(a)
  a = fibonacci(n - 1);
#pragma omp task shared(b)
  b = fibonacci(n - 2);
#pragma omp taskwait
  return a + b;
}

static void *count(void *amount) {
  counter += *(int *)amount;
  return NULL;
}

static int by_weight(const void *a, const void *b) {
  return (*(const int *)a - *(const int *)b) * counter;
}
#pragma offload_attribute(pop)

static void clauses(int n, int *p) {
  int i, j, sum = 0, last = 0, row[4] = {1, 2, 3, 4}, bins[4] = {0}, shared[N], *cursor;
  const int offset = 2;
  double vla[n];
#pragma offload target(mic) out(p : length(n))
#pragma omp parallel for default(none) shared(n, p, shared, vla, grid) private(j, cursor)          \
        firstprivate(row, offset) lastprivate(last) reduction(+ : sum, bins[:4]) num_threads(3)
  for (i = 0; i < n; i++) {
    if (i == 1)
      continue;
    for (j = 0, cursor = p + i, *cursor = offset; j < 4; j++)
      *cursor += row[j];
    vla[i] = grid[i] = shared[i] = last = i;
    bins[i % 4]++;
    sum += i;
  }
  CHECK_EQUAL(sum, n * (n - 1) / 2 - 1);
  CHECK(last == n - 1 && p[7] == 12 && bins[0] == n / 4 && bins[1] == n / 4 - 1);
  CHECK(shared[9] == 9 && vla[9] == 9 && grid[9] == 9);

#pragma offload target(mic)
#pragma omp parallel for reduction(+ : step) collapse(2)
  for (i = 0; i < n; i++)
    for (j = 0; j < 2; j++)
      step += j;
  CHECK_EQUAL(step, n);
}

typedef struct {
  double sum;
} summary;
#pragma omp declare reduction(join:summary : omp_out.sum += omp_in.sum) initializer(omp_priv = {0})

static void copies_of_aggregates(int n, int *bins) {
  int scratch[n];
  summary all = {1};
  FILL(i, n, bins, scratch[i] = (int)i);
#pragma offload target(mic) inout(bins : length(n))
#pragma omp parallel for firstprivate(scratch) reduction(join : all) reduction(+ : bins[:n])
  for (int i = 0; i < 4 * n; i++) {
    scratch[0] = i;
    all.sum += scratch[0] + scratch[1];
    bins[i % n]++;
  }
  CHECK_EQUAL(all.sum, 1 + 2 * n * (4 * n + 1));
  CHECK_EACH(i, n, bins, i + 4);
  CHECK_EQUAL(scratch[0], 0);
}

/* The host's counter would give other answers. */
static void other_threads(void) {
  int got = 0, order[3] = {2, 1, 3};
  counter = -1000;
#pragma offload target(mic)
#pragma omp parallel num_threads(3)
#pragma omp single nowait
#pragma omp task
  got = fibonacci(10);
  CHECK_EQUAL(got, 55);

#pragma offload target(mic)
  {
    pthread_t thread;
    pthread_create(&thread, NULL, count, &order[0]);
    pthread_join(thread, NULL);
    qsort(order, 3, sizeof *order, by_weight);
    got = fibonacci(1);
  }
  CHECK(got == 3 && order[0] == 1 && counter == -1000);

  own = 0;
#pragma offload target(mic)
  got = own++;
  CHECK(got == 3 && own == 0);
}

static void settings(void) {
  int threads = 0;
  omp_set_num_threads(7);
  omp_set_num_threads_target(TARGET_MIC, 0, 3);
#pragma offload target(mic)
  {
#pragma omp parallel
#pragma omp atomic
    threads++;
    omp_set_num_threads(5);
  }
  CHECK_EQUAL(threads, 3);
  CHECK_EQUAL(omp_get_max_threads(), 7);
  CHECK_EQUAL(omp_get_max_threads_target(TARGET_MIC, 2), 5);

  omp_lock_target_t lock;
  omp_init_lock_target(TARGET_MIC, 0, &lock);
  CHECK(omp_test_lock_target(TARGET_MIC, 0, &lock) && !omp_test_lock_target(TARGET_MIC, 0, &lock));
}

__attribute__((target(mic))) static int members(void) {
  int count = 0;
#pragma omp parallel num_threads(2)
#pragma omp critical
#pragma omp critical(named)
  count++;
  return count;
}

static void one_thread_for_each_device(void) {
  int seen[4] = {0};
  CHECK(_Offload_number_of_devices() == 2 && _Offload_get_device_number() == -1);
#pragma omp parallel for num_threads(4)
  for (int device = 0; device < 4; device++) {
    int team = 0, kept = device * 100;
#pragma offload_transfer target(mic : device) in(kept)
#pragma omp critical
#pragma omp critical(named)
#pragma offload target(mic : device) nocopy(kept)
    {
      team = kept + 10 * _Offload_get_device_number() + omp_get_thread_num();
      team += members();
    }
    seen[device] = team;
  }
  CHECK_EACH(i, 4, seen, i * 100 + i % 2 * 10 + 2);
}

int main(void) {
  int values[N];
  clauses(N, values);
  copies_of_aggregates(5, values);
  other_threads();
  settings();
  one_thread_for_each_device();
  return 0;
}
