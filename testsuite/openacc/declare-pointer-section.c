/* A `declare` of a pointer's section makes it present once the program has given it bounds. */
/* { dg-languages c c++ } */
#include "check.h"

static int length;
static double *values, *entered;
#pragma acc declare create(values[0:length + 1], entered[0:length])

#pragma acc routine seq
static double next_value(int i) {
  return values[i + 1];
}

static void with_length(int n) {
  length = n;
  values = (double *)malloc((n + 1) * sizeof *values);
  double *sums = (double *)malloc(n * sizeof *sums);
  FILL(i, n + 1, values, i);
#pragma acc update device(values[0:1])
#pragma acc parallel loop present(values[0:n + 1])
  for (int i = 0; i <= n; i++)
    values[i] *= 2;
#pragma acc parallel loop copyout(sums[0:n])
  for (int i = 0; i < n; i++)
    sums[i] = values[i] + next_value(i);
#pragma acc update self(values[0:n + 1])
  CHECK_EACH(i, n + 1, values, 2 * i);
  CHECK_EACH(i, n, sums, 4 * i + 2);
}

/* A program that enters the target itself stays in charge of it. */
static void entered_by_hand(void) {
  entered = (double *)calloc(length, sizeof *entered);
  int n = length;
#pragma acc enter data copyin(entered[0:n])
#pragma acc parallel loop present(entered[0:n])
  for (int i = 0; i < n; i++)
    entered[i] += i;
#pragma acc exit data copyout(entered[0:n])
  CHECK_EACH(i, n, entered, i);
}

int main(void) {
  with_length(100);
  with_length(1000);
  entered_by_hand();
  return 0;
}
