/* Which scalars a region copies back, and which it only takes the value of. */
/* { dg-languages c c++ } */
#include "check.h"

enum { N = 600 };
static int global_counter, global_limit = N;
static double global_sum, global_temporary;

static void parallel_scalars(void) {
  int a[N], kept = 5, i = -1, temporary = -2, sum = 1, largest = 0, events = 0;
  double smallest = 1e9;
#pragma acc parallel loop copyout(a)
  for (i = 0; i < N; i++) {
    temporary = i * 7 % 101 + kept;
    a[i] = temporary;
    sum += temporary;
    if (temporary > largest)
      largest = temporary;
    smallest = fmin(smallest, temporary);
#pragma acc atomic
    events++;
  }
  int want = 1;
  for (int k = 0; k < N; k++)
    want += k * 7 % 101 + 5;
  CHECK_EACH(k, N, a, k * 7 % 101 + 5);
  CHECK(i == -1 && temporary == -2);
  CHECK(sum == want && largest == 105 && smallest == 5 && events == N);
#pragma acc serial
  kept = 6;
  CHECK_EQUAL(kept, 5);
}

/* Each reads the scalar after the region by another route. */
static void kernels_scalars(void) {
  int carried = 0, jumped = 0, chosen = 0, pointed = 0, *pointer = &pointed, seen[3];
  for (int round = 0; round < 3; round++) {
#pragma acc kernels copy(seen)
    seen[round] = carried++;
  }
  CHECK_EACH(k, 3, seen, k);

  int passes = 0;
again:
  CHECK_EQUAL(jumped, passes);
#pragma acc kernels
  jumped = passes + 1;
  if (++passes < 3)
    goto again;

#pragma acc kernels
  chosen = 4;
  switch (passes) {
  case 0:
    chosen = 0;
    /* Fall through. */
  default:
    CHECK_EQUAL(chosen, 4);
  }

#pragma acc kernels
  pointed = 9;
  CHECK_EQUAL(*pointer, 9);
}

static void device_copy_of_scalar(void) {
  int factor = 2, a[N];
#pragma acc enter data copyin(factor)
#pragma acc kernels
  factor = 3;
#pragma acc kernels loop copyout(a)
  for (int i = 0; i < N; i++)
    a[i] = factor;
#pragma acc exit data delete(factor)
  CHECK_EACH(k, N, a, 3);
}

static int counter_value(void) {
  return global_counter;
}

static void globals(void) {
  double a[N];
#pragma acc kernels copyout(a)
#pragma acc loop independent
  for (global_counter = 0; global_counter < global_limit; global_counter++) {
    global_temporary = global_counter * 2;
    a[global_counter] = global_temporary;
    global_sum += global_temporary;
  }
  CHECK_EACH(k, N, a, 2 * k);
  CHECK_EQUAL(global_sum, N * (N - 1));
#pragma acc kernels copyout(a)
  for (global_counter = 0; global_counter < N; global_counter++)
    a[global_counter] = counter_value();
  CHECK_EACH(k, N, a, k);
}

/* Neither pointer has a value before the region. */
static void unset_temporaries(void) {
  double a[N][2], *row, *scratch, t;
  int i, j;
#pragma acc parallel loop private(scratch[0:2]) copyout(a)
  for (i = 0; i < N; i++) {
    row = a[i];
    for (j = 0; j < 2; j++)
      scratch[j] = i + j;
    double unset;
    if (i & 1)
      unset = 10;
    t = i & 1 ? unset : 0;
    row[0] = scratch[1] + t;
    row[1] = scratch[0];
  }
  for (i = 0; i < N; i++)
    CHECK(a[i][0] == i + 1 + i % 2 * 10 && a[i][1] == i);
}

static void search(void) {
  int a[N], found[1], k;
  FILL(i, N, a, 3 * i);
#pragma acc parallel num_gangs(1) copyout(found)
  {
#pragma acc loop seq
    for (k = 0; k < N; k++)
      if (a[k] > 100)
        break;
    found[0] = k;
  }
  CHECK_EQUAL(found[0], 34);
}

int main(void) {
  parallel_scalars();
  kernels_scalars();
  device_copy_of_scalar();
  globals();
  unset_temporaries();
  search();
}
