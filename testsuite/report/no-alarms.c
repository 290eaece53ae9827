/* Right programs that OFFRAMP_COMPARE must neither accuse nor change.
   SPDX-License-Identifier: GPL-3.0-or-later */
/* { dg-devices threaded } */
/* { dg-env OFFRAMP_COMPARE=1 } */
/* { dg-options -fopenmp } */
/* { dg-option-sets -O2 } */
/* { dg-additional-sources support/elsewhere.c } */
/* { dg-oracle } */
/* { dg-stderr "^offramp: compared 27 of 27 runs .*: 0 findings$" } */
#include "check.h"
#include <math.h>

enum { N = 2000, LARGE = 3 << 20, THREADS = 4 };

#pragma acc routine seq
double weigh(const double *values, int i);

static double a[N], b[N];

static void prints_once(void) {
#pragma acc serial
  printf("a[1] is %g\n", a[1]);
}

static void routines(void) {
#pragma acc parallel loop copyin(a) copyout(b)
  for (int i = 0; i < N; i++)
    b[i] = weigh(a, i);
  SHOW(b[N - 1]);
}

struct record {
  char tag;
  double value;
  unsigned low : 3, high : 9;
};

/* Padding and the neighbours of bit-fields are never written, and need not be. */
static void padding(void) {
  static struct record made[N], copied[N];
#pragma acc data copyout(made, copied)
  {
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
      made[i].tag = 'x';
      made[i].value = sqrt(a[i]) * 0.1 + 0.3;
      made[i].low = i & 7;
      made[i].high = i & 511;
    }
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      copied[i] = made[N - 1 - i];
  }
  SHOW(copied[5].high + 0);
}

static void flags_and_last_values(void) {
  int last, found[1] = {0};
#pragma acc parallel loop copy(found)
  for (int i = 0; i < N; i++)
    if (a[i] > 5)
      found[0] = 1;
#pragma acc kernels copyout(last)
  for (int i = 0; i < N; i++)
    if (a[i] < 9)
      last = i;
  SHOW(found[0] + last);
}

/* The results are rounding errors, and differ wholly if a multiply is fused. */
static void cancellation(void) {
  double sum = 0;
#pragma acc parallel loop reduction(+ : sum) copyout(b)
  for (int i = 0; i < N; i++) {
    b[i] = a[i] * 0.1 - a[i] / 10;
    sum += sin(a[i]) - sin(a[N - 1 - i]);
  }
  SHOW(fabs(sum) < 1e-9);
}

/* The host's change is overwritten before any region reads it, or is sent in time. */
static void harmless_changes(void) {
#pragma acc data copy(b)
  {
    b[3] = -1;
#pragma acc parallel loop async(1)
    for (int i = 0; i < N; i++)
      b[i] = i;
#pragma acc wait
    b[4] = 100;
#pragma acc update device(b[4 : 1]) async(2)
#pragma acc parallel loop async(1) wait(2)
    for (int i = 0; i < N; i++)
      b[i] *= 2;
#pragma acc wait
  }
  SHOW(b[3] + b[4]);
}

static void threads_share_data(void) {
  int counts[8] = {0};
#pragma acc data copy(counts)
  {
#ifdef _OPENACC /* The serial program has no atomic, so it has no threads. */
#pragma omp parallel for num_threads(THREADS)
#endif
    for (int round = 0; round < 4 * THREADS; round++)
#pragma acc parallel loop async(round % 3)
      for (int i = 0; i < N; i++)
#pragma acc atomic
        counts[i % 8]++;
#pragma acc wait
  }
  SHOW(counts[7]);
}

static void sequence_of_steps(void) {
  static char bytes[N];
#pragma acc kernels
  for (int step = 1; step < 4; step++) {
#pragma acc loop independent
    for (int i = 0; i < N; i++)
      bytes[i] = (char)(a[i] + step);
#pragma acc loop independent
    for (int i = 0; i < N; i++)
      a[i] = bytes[N - 1 - i] & 63;
  }
  SHOW(a[9]);
}

/* Otherwise its transfers would be cut into slices. */
static void large_data(void) {
  static double large[LARGE];
#pragma acc parallel loop copy(large)
  for (int i = 0; i < LARGE; i += 64)
    large[i] += i;
  SHOW(large[LARGE - 64]);
}

int main(void) {
  FILL(i, N, a, i);
  prints_once();
  routines();
  padding();
  flags_and_last_values();
  cancellation();
  harmless_changes();
  threads_share_data();
  sequence_of_steps();
  large_data();
  return 0;
}
