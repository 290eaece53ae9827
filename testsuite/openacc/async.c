/* Queues run in order, wait for each other when told to, and take scalars when work is issued. */
#include "check.h"
#include <openacc.h>

enum { BLOCKS = 8, SIZE = 5003, N = BLOCKS * SIZE };
static int a[N], b[N], c[N];

/* Returns, and so loses its frame, before the work is done. */
static void scale_block(int first, int factor, int queue) {
#pragma acc update device(a[first:SIZE]) async(queue)
#pragma acc parallel loop present(a, b) async(queue)
  for (int i = first; i < first + SIZE; i++)
    b[i] = a[i] * factor;
#pragma acc update self(b[first:SIZE]) async(queue)
}

static void pipeline(void) {
  FILL(i, N, a, i);
#pragma acc data create(a, b)
  {
    for (int block = 0; block < BLOCKS; block++)
      scale_block(block * SIZE, block + 2, block % 3);
#pragma acc wait(0, 1)
    CHECK(acc_async_test(1));
#pragma acc wait
    CHECK(acc_async_test_all());
  }
  CHECK_EACH(i, N, b, i * (i / SIZE + 2));
}

static void diamond(void) {
  long sum = 1;
#pragma acc enter data create(a, b, c) copyin(sum) async(1)
#pragma acc kernels async(1)
  for (int i = 0; i < N; i++)
    a[i] = i % 100;
#pragma acc parallel loop async(2) wait(1)
  for (int i = 0; i < N; i++)
    b[i] = a[N - 1 - i];
#pragma acc wait(1) async(3)
#pragma acc parallel loop async(3)
  for (int i = 0; i < N; i++)
    c[i] = 2 * a[i];
#pragma acc parallel loop reduction(+:sum) wait(queues: 2, 3) async
  for (int i = 0; i < N; i++)
    sum += c[i] += b[i];
#pragma acc exit data copyout(c, sum) delete(a, b) async
  acc_wait(acc_get_default_async());

  long want = 1;
  for (int i = 0; i < N; i++)
    want += 2 * (i % 100) + (N - 1 - i) % 100;
  CHECK_EACH(i, N, c, 2 * (i % 100) + (N - 1 - i) % 100);
  CHECK_EQUAL(sum, want);
}

static void with_its_own_data(void) {
  int high = -1, steps = 0;
  FILL(i, N, a, i % 977);
#pragma acc parallel loop reduction(max:high) async(7)
  for (int i = 0; i < N; i++)
    high = a[i] > high ? a[i] : high;
#pragma acc data copy(steps) async(8)
  for (int step = 0; step < 50; step++) {
#pragma acc serial async(8)
    steps = (steps * 3 + step) % 1009;
  }
#pragma acc wait(7, 8)
  int want = 0;
  for (int step = 0; step < 50; step++)
    want = (want * 3 + step) % 1009;
  CHECK_EQUAL(high, 976);
  CHECK_EQUAL(steps, want);
}

int main(void) {
  pipeline();
  diamond();
  with_its_own_data();
}
