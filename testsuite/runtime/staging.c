/* A region that follows a pointer to data of unknown size runs on host threads.  It still sees and
   changes the device's copies: present data, attached pointers and memory from acc_malloc.
   SPDX-License-Identifier: MIT */
/* { dg-devices separate } */
/* { dg-fallback gpu } */
/* { dg-stderr {staging.c:[0-9]+: in gather: warning: .*host threads.*table points to} } */
#include "check.h"
#include <openacc.h>

enum { N = 3000 };
static struct field { int *values; } field;

static __attribute__((noinline)) void gather(const int *table, const int *where, int *own) {
#pragma acc parallel loop present(field, where[0 : N]) deviceptr(own) async(1)
  for (int i = 0; i < N; i++) {
    field.values[i] += table[where[i]];
    own[i] += acc_on_device(acc_device_not_host);
  }
}

/* The range of one pointer is known, but the other reaches past it, into the same array. */
static __attribute__((noinline)) void fold(int *to, const int *from, const int *where) {
#pragma acc parallel loop
  for (int i = 0; i < N / 2; i++)
    to[i] += from[where[i]];
}

static void aliases(const int *where) {
  static int values[N];
  FILL(i, N, values, i);
  fold(values, values, where);
  CHECK_EACH(i, N, values, i < N / 2 ? N - 1 : i);
}

int main(void) {
  static int values[N], where[N], table[N], counts[N];
  FILL(i, N, table, 10 * i);
  FILL(i, N, where, N - 1 - i);
  aliases(where);
  field.values = values;
  int *own = acc_malloc(sizeof counts);
  acc_memcpy_to_device(own, counts, sizeof counts);
#pragma acc data copyin(field, where) copy(field.values[0 : N])
  {
    FILL(i, N, where, 0);
    for (int round = 0; round < 2; round++) {
#pragma acc parallel loop async(1)
      for (int i = 0; i < N; i++)
        field.values[i] += 1;
      gather(table, where, own);
    }
#pragma acc wait
    CHECK_EACH(i, N, values, 0);
  }
  CHECK(field.values == values);
  CHECK_EACH(i, N, values, 2 + 20 * (N - 1 - i));
  acc_memcpy_from_device(counts, own, sizeof counts);
  CHECK_EACH(i, N, counts, 2);
  return 0;
}
