/* The emulator's queues really run behind the host, and apart from each other.
   SPDX-License-Identifier: MIT */
/* { dg-devices emulator } */
#include "check.h"
#include <openacc.h>

enum { N = 1000 };
static int a[N], b[N];

/* The emulator's memory is in this process, so the host can open a gate that a region waits at. */
static volatile int *gate;

static void stall(int queue) {
  volatile int *open = gate;
  *open = 0;
#pragma acc serial deviceptr(open) async(queue)
  while (!*open)
    continue;
}

static void independence(void) {
  stall(1);
#pragma acc parallel loop copyout(a) async(2)
  for (int i = 0; i < N; i++)
    a[i] = i;
  acc_wait_async(1, 3);
  int queues[] = {acc_async_sync, 1, 3, 2};
  CHECK_EQUAL(acc_wait_any(4, queues), 3);
  CHECK_EACH(i, N, a, i);
  CHECK(!acc_async_test(1) && !acc_async_test(3) && !acc_async_test_all() && acc_async_test(9));
  *gate = 1;
  acc_wait(3);
  CHECK(acc_async_test(1) && acc_async_test_all());
  CHECK_EQUAL(acc_wait_any(1, queues), -1);
}

struct terms {
  int factor, offset;
};

static __attribute__((noinline)) void transform(int factor, int offset) {
  struct terms terms = {factor, offset};
  int table[2] = {factor, offset};
#pragma acc parallel loop present(a) copyin(terms) firstprivate(table) async
  for (int i = 0; i < N; i++)
    a[i] = a[i] * terms.factor + table[i % 2] + offset;
}

static void values_at_issue(void) {
  int first_default = acc_get_default_async();
  acc_wait(first_default + 1);
  acc_set_default_async(4);
  FILL(i, N, a, i);
#pragma acc data copy(a)
  {
    stall(4);
    transform(2, 3);
    transform(5, 7);
    CHECK(acc_get_default_async() == 4 && !acc_async_test(acc_async_noval));
    *gate = 1;
    /* The construct ends with no wait, and must not overtake the regions. */
  }
  CHECK_EACH(i, N, a, (2 * i + (i % 2 ? 3 : 2) + 3) * 5 + (i % 2 ? 7 : 5) + 7);
  acc_set_default_async(acc_async_default);
  CHECK(first_default >= 0 && acc_get_default_async() == first_default);
}

static void memory_in_queue_order(void) {
  FILL(i, N, a, 1);
  stall(1);
  for (int round = 0; round < 3; round++) {
#pragma acc parallel loop copy(a) async(1)
    for (int i = 0; i < N; i++)
      a[i] += i;
  }
  CHECK(!acc_is_present(a, sizeof a));
#pragma acc parallel loop copyout(b)
  for (int i = 0; i < N; i++)
    b[i] = -i;
  CHECK_EACH(i, N, a, 1);
  *gate = 1;
#pragma acc wait
  CHECK_EACH(i, N, a, 1 + 3 * i);
  CHECK_EACH(i, N, b, -i);
}

int main(void) {
  gate = acc_malloc(sizeof *gate);
  independence();
  values_at_issue();
  memory_in_queue_order();
  return 0;
}
