/* Constant data is never written back, but data seen through a pointer to const may change. */
/* { dg-languages c c++ } */
#include "check.h"

enum { N = 4 };
static const int table[N] = {2, 3, 5, 7};

static int total(const int *values) {
  int sum = 0;
#pragma acc parallel loop copy(values[0:N]) reduction(+:sum)
  for (int i = 0; i < N; i++)
    sum += values[i];
  return sum;
}

static void through_another_name(const int *view, int *data) {
#pragma acc data copy(view[0:N], table)
#pragma acc parallel loop present(data[0:N])
  for (int i = 0; i < N; i++)
    data[i] = table[i];
}

int main(void) {
  int data[N] = {0};
  CHECK_EQUAL(total(table), 17);
  through_another_name(data, data);
  CHECK_ARRAYS(data, table, N);
  return 0;
}
