/* However a data region is left, its data is copied back and released. */
/* { dg-languages c c++ } */
/* { dg-devices separate } */
#include "check.h"
#include <openacc.h>

enum { N = 40 };
static int a[N];

static void increment(void) {
#pragma acc parallel loop present(a)
  for (int i = 0; i < N; i++)
    a[i]++;
}

static void expect(int value) {
  CHECK(!acc_is_present(a, sizeof a));
  CHECK_EACH(i, N, a, value);
}

static int by_return(void) {
#pragma acc data copy(a)
  {
    increment();
    return 5;
  }
}

static void by_jumps(int choice) {
  for (int round = 0;; round++) {
    expect(1 + round);
#pragma acc data copy(a)
#pragma acc data present(a)
    {
      increment();
      if (round == 0)
        continue;
      if (round == 2)
        break;
    }
    CHECK_EQUAL(round, 1);
  }
  expect(4);

  switch (choice) {
  default:
#pragma acc data copy(a)
  {
    increment();
    break;
  }
    abort();
  }
  expect(5);

#pragma acc data copy(a)
  {
    increment();
    goto out;
  }
  abort();
out:
  expect(6);
}

static void from_declare(int rounds) {
  while (rounds--) {
#pragma acc declare copy(a)
    increment();
    if (rounds == 1)
      break;
  }
  expect(8);
}

int main(void) {
  CHECK_EQUAL(by_return(), 5);
  by_jumps(0);
  from_declare(3);
#ifdef __cplusplus
  try {
#pragma acc data copy(a)
    {
      increment();
      throw 1;
    }
  } catch (int) {
  }
  expect(9);
#endif
  return 0;
}
