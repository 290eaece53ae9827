/* `declare` at file scope lasts for the program, and in a block until the block ends. */
/* { dg-languages c c++ } */
/* { dg-devices separate } */
#include "check.h"
#include <openacc.h>

enum { N = 8 };
static int initialised[N] = {1, 2, 3}, created[N], resident[N], part[N], linked[N], scale = 2;
static int *heap;
extern int never_defined[];
#pragma acc declare copyin(initialised, scale) create(created, part[2:3], heap, never_defined)
#pragma acc declare device_resident(resident) link(linked)

#pragma acc routine seq
static int scaled(int i) {
  return scale * initialised[i] + heap[i] + linked[i];
}

static void file_scope(void) {
  CHECK(acc_is_present(created, sizeof created) && acc_is_present(resident, sizeof resident));
  CHECK(acc_is_present(part + 2, 3 * sizeof(int)) && !acc_is_present(part + 1, 1));
  CHECK(!acc_is_present(linked, 1));

  int values[N];
  heap = values;
  FILL(i, N, heap, 100);
  FILL(i, N, linked, 1000);
  scale = 3; /* The device keeps its 2. */
#pragma acc enter data copyin(heap[0:N], linked)
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    created[i] = scaled(i);
#pragma acc exit data delete(heap[0:N], linked)
  CHECK_EACH(i, N, created, 0);
#pragma acc update self(created)
  CHECK_EACH(i, N, created, 2 * initialised[i] + 1100);
}

static void block_scope(const int *in, int *out, int n) {
  int scratch[n];
  static int calls;
#pragma acc declare copyin(in[0:n], calls) copyout(out[0:n]) create(scratch)
#pragma acc serial
  calls++;
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    scratch[i] = in[i] * calls;
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    out[i] = scratch[n - 1 - i];
  CHECK(acc_is_present(scratch, sizeof scratch));
  CHECK_EQUAL(calls, 0);
}

int main(void) {
  file_scope();
  int in[N], out[N];
  FILL(i, N, in, i);
  for (int call = 1; call <= 2; call++) {
    block_scope(in, out, N);
    CHECK_EACH(i, N, out, (N - 1 - i) * call);
    CHECK(!acc_is_present(out, 1));
  }
  return 0;
}

int last_line;
#pragma acc declare create(last_line)
