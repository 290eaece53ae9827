/* One region that a GPU cannot run keeps them all on the emulator, and the compiler names it.
   { dg-options "-fopenmp" }
   { dg-devices separate }
   { dg-fallback gpu } */
#include "check.h"
#include <omp.h>

enum { N = 1000 };

static void first(int *a) {
#pragma offload target(mic) out(a : length(N) free_if(0))
#pragma omp parallel for
  for (int i = 0; i < N; i++)
    a[i] = i;
}

static int tasks(int *a) {
  int sum = 0;
  /* { dg-warning "rules out .* for the whole program.*'task'.*line @LINE+4@" .+1 } */
#pragma offload target(mic) in(a : length(0) alloc_if(0) free_if(0))
#pragma omp parallel
#pragma omp single
#pragma omp task shared(sum)
  sum = a[7];
  return sum;
}

static int kept_in_order(int *a) {
  int count = 0;
  /* { dg-warning "rules out .* would run on one of a GPU's threads" .+1 } */
#pragma offload target(mic) in(a : length(0) alloc_if(0) free_if(0))
#pragma omp parallel for
  for (int i = N / 2; i < N; i++) {
#pragma omp critical
    if (a[i] % 2)
      a[count++] = a[i];
  }
  return count;
}

static int handshake(void) {
  int seen = 0;
  /* { dg-warning "rules out .* may wait there for another" .+1 } */
#pragma offload target(mic)
  {
    volatile int flag = 0;
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == omp_get_num_threads() - 1) {
      flag = 5;
    } else {
      while (!flag) {
      }
    }
    seen = flag;
  }
  return seen;
}

static int barrier_in_loop(int rounds) {
  int total = 0;
  /* { dg-warning "rules out .* meet inside a loop" .+1 } */
#pragma offload target(mic)
#pragma omp parallel num_threads(3)
  for (int round = 0; round < rounds; round++) {
    if (omp_get_thread_num() == round % 3)
      total = 2 * total + 1;
#pragma omp barrier
  }
  return total;
}

static int kept_rows(int width) {
  int sum = 0;
  /* { dg-warning "rules out .* outlasts an iteration" .+1 } */
#pragma offload target(mic)
  {
    int *rows[4];
#pragma omp parallel for
    for (int i = 0; i < 4; i++) {
      int *row = malloc(width * sizeof *row);
      row[0] = i;
      rows[i] = row;
      if (i % 2)
        continue;
      free(row);
    }
    sum = *rows[1] + *rows[3];
    free(rows[1]);
    free(rows[3]);
  }
  return sum;
}

int main(void) {
  static int a[N];
  first(a);
  CHECK_EQUAL(tasks(a), 7);
  CHECK_EQUAL(kept_in_order(a), N / 4);
  CHECK_EQUAL(handshake(), 5);
  CHECK_EQUAL(barrier_in_loop(4), 15);
  CHECK_EQUAL(kept_rows(3), 4);
  return 0;
}
