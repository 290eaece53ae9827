/* With separate memory, each clause and directive moves what it should and nothing else. */
/* { dg-devices separate } */
/* { dg-also-on host } */
/* { dg-languages c c++ } */
#include "check.h"
#include <openacc.h>

enum { N = 101 };

static void add(int *p, int first, int count, int amount) {
#pragma acc parallel loop present(p[first:count])
  for (int i = first; i < first + count; i++)
    p[i] += amount;
}

static void directions(void) {
  int in[N], out[N], both[N], scratch[N];
  FILL(i, N, in, i);
  FILL(i, N, both, 2 * i);
  FILL(i, N, scratch, -1);
#pragma acc data copyin(in) copyout(out) copy(both) create(scratch)
  {
    FILL(i, N, in, -2);
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
      scratch[i] = in[i]++; /* { dg-finding {:@LINE@: .*in\[0\] is stale} } */
      out[i] = scratch[i] + both[i]++;
    }
    CHECK_EACH(i, N, both, 2 * i);
  }
  CHECK_EACH(i, N, in, -2);
  CHECK_EACH(i, N, out, 3 * i);
  CHECK_EACH(i, N, both, 2 * i + 1);
  CHECK_EACH(i, N, scratch, -1);
  CHECK(!acc_is_present(both, sizeof both));
}

static void sections_and_updates(void) {
  int a[N] = {0}, first = 10;
#pragma acc data copy(a[first:50])
  {
    first = 0;
    add(a, 10, 50, 1);
#pragma acc data copy(a[20:5])
    add(a, 20, 5, 1);
    CHECK_EACH(i, N, a, 0);
#pragma acc update self(a[22:10])
    CHECK_EACH(i, N, a, (i >= 22 && i < 32) + (i >= 22 && i < 25));
    a[40] = a[41] = a[70] = 9;
#pragma acc update device(a[40:1]) if (first == 0)
#pragma acc update device(a[41:1]) if (first != 0)
#pragma acc update host(a[70:1]) if_present
  }
  CHECK_EACH(i, N, a, i == 40 || i == 70 ? 9 : (i >= 10 && i < 60) + (i >= 20 && i < 25));
}

static void dynamic_lifetimes(void) {
  int *p = (int *)calloc(N, sizeof *p);
#pragma acc enter data copyin(p[:N])
#pragma acc enter data create(p[5:10])
  add(p, 0, N, 3);
#pragma acc exit data copyout(p[:N])
  CHECK_EACH(i, N, p, 0);
#pragma acc exit data copyout(p[:N])
  CHECK_EACH(i, N, p, 3);

#pragma acc enter data copyin(p[:N])
#pragma acc enter data copyin(p[:N])
  add(p, 0, N, 1);
#pragma acc exit data delete(p[:N]) finalize
  CHECK(!acc_is_present(p, sizeof *p));
  CHECK_EACH(i, N, p, 3);
#pragma acc exit data delete(p[:N])
  free(p);
}

static void rows_of_a_matrix(int rows, int columns) {
  int m[rows][columns];
  FILL_ALL(int, m, 1);
#pragma acc data copyin(m[0:rows][0:columns])
  {
    add(&m[0][0], 0, rows * columns, 1);
#pragma acc update self(m[2:3][:])
  }
  CHECK_EACH(i, rows * columns, &m[0][0], i / columns >= 2 && i / columns < 5 ? 2 : 1);
}

static void switched_off(int offload) {
  int a[N] = {0};
#pragma acc data copyin(a)
  {
#pragma acc parallel loop if (offload)
    for (int i = 0; i < N; i++)
      a[i] = 1;
  }
  CHECK_EACH(i, N, a, !offload);
#pragma acc data create(a) if (offload)
  CHECK_EQUAL(!!acc_is_present(a, sizeof a), offload);
}

static void device_pointers_and_empty_sections(int none) {
  int out[N], *device = (int *)acc_malloc(sizeof out), *null = NULL;
#pragma acc parallel loop deviceptr(device) copy(null[0:none])
  for (int i = 0; i < N; i++)
    device[i] = null ? null[i] : i;
#pragma acc data deviceptr(device)
#pragma acc kernels
  for (int i = 0; i < N; i++)
    out[i] = device[N - 1 - i];
  CHECK_EACH(i, N, out, N - 1 - i);
  acc_free(device);
}

int main(void) {
  directions();
  sections_and_updates();
  dynamic_lifetimes();
  rows_of_a_matrix(7, 13);
  switched_off(0);
  switched_off(1);
  device_pointers_and_empty_sections(0);
}
