/* A region for each optional feature of OpenCL, and one that needs none, on the same device data.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "check.h"

enum { N = 500 };
static int values[N];

static void plain(void) {
#pragma acc parallel loop present(values)
  for (int i = 0; i < N; i++)
    values[i] += i;
}

static void with_double(void) {
#pragma acc parallel loop present(values)
  for (int i = 0; i < N; i++)
    values[i] = (int)((values[i] + 1e12) * 2 - 2e12);
}

static void with_atomic64(void) {
  long sums[3] = {0}, expected[3] = {0};
#pragma acc parallel loop present(values) copy(sums)
  for (int i = 0; i < N; i++) {
#pragma acc atomic
    sums[values[i] % 3] += (long)values[i] << 32;
  }
  for (long i = 0; i < N; i++)
    expected[2 * i % 3] += 2 * i << 32;
  CHECK_ARRAYS(sums, expected, 3);
}

static void with_stored_pointers(void) {
  int numbers[2][N], *storage[2] = {numbers[1], numbers[0]}, **rows = storage;
#pragma acc parallel loop present(values) copyout(rows[0 : 2][0 : N])
  for (int i = 0; i < 2 * N; i++)
    rows[i % 2][i / 2] = values[i / 2] + i % 2;
  CHECK_EACH(i, N, numbers[0], 2 * i + 1);
  CHECK_EACH(i, N, numbers[1], 2 * i);
}

int main(void) {
#pragma acc data copy(values)
  {
    plain();
    with_double();
    with_atomic64();
    with_stored_pointers();
    plain();
  }
  CHECK_EACH(i, N, values, 3 * i);
}
