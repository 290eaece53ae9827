/* A region that reaches beyond what is present, with no clause for it, loses nothing.
   SPDX-License-Identifier: MIT */
/* { dg-devices separate } */
#include "check.h"
#include <openacc.h>

enum { N = 100 };
static int a[N];

static __attribute__((noinline)) void add(int *p, int from, int to, int amount) {
#pragma acc parallel loop
  for (int i = from; i < to; i++)
    p[i] += amount;
}

static void sticking_out(void) {
  FILL(i, N, a, i);
#pragma acc enter data copyin(a[20 : 10])
#pragma acc enter data copyin(a[50 : 10])
  add(a, 10, 55, 1000);
  CHECK_EACH(i, N, a, i + 1000 * ((i >= 10 && i < 20) || (i >= 30 && i < 50)));
  CHECK(!acc_is_present(a + 10, 0) && !acc_is_present(a + 30, 0));
#pragma acc exit data copyout(a[20 : 10], a[50 : 10])
  CHECK_EACH(i, N, a, i + 1000 * (i >= 10 && i < 55));
}

static __attribute__((noinline)) void add_at(int *p, const int *where, int n) {
#pragma acc parallel loop copyin(where[0 : n])
  for (int i = 0; i < n; i++)
    p[where[i]] += 1;
}

/* The pointer lies in no mapping, and its subscripts say nothing. */
static void found_by_base(void) {
  int *p = a, where[] = {41, 43, 72};
  FILL(i, N, a, 0);
#pragma acc data copy(p[40 : 5], p[70 : 5])
  {
    CHECK(!acc_is_present(a + 45, 0));
    add_at(p, where, 3);
  }
  CHECK_EACH(i, N, a, i == 41 || i == 43 || i == 72);
}

static void sections_apart(void) {
  int *p = a;
  FILL(i, N, a, i);
#pragma acc enter data copyin(p[0 : 10])
#pragma acc enter data copyin(p[90 : 10])
#pragma acc parallel loop present(p[0 : 10], p[90 : 10])
  for (int i = 0; i < 10; i++)
    p[90 + i] = -p[i];
#pragma acc exit data copyout(p[0 : 10], p[90 : 10])
  CHECK_EACH(i, N, a, i < 90 ? i : 90 - i);
}

static void one_member_present(void) {
  static struct { int count, values[N]; } s = {N, {0}};
#pragma acc enter data create(s.values)
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    s.values[i] = s.count + i;
#pragma acc exit data copyout(s.values)
  CHECK_EACH(i, N, s.values, N + i);
}

/* Only the device knows how far the loop goes. */
static void bound_on_device(void) {
  static int bound[1] = {1};
  int *p = a;
  FILL(i, N, a, 0);
#pragma acc data copyin(bound)
  {
#pragma acc serial
    bound[0] = 60;
#pragma acc parallel loop
    for (int i = 0; i < bound[0]; i++)
      p[i] = 1;
  }
  CHECK_EACH(i, N, a, i < 60);
}

/* The struct was entered with no thought for its pointer. */
static void unattached_member(void) {
  static struct { int count, *values; } s = {N, a};
  FILL(i, N, a, i);
#pragma acc enter data copyin(a)
#pragma acc enter data copyin(s)
#pragma acc parallel loop
  for (int i = 0; i < s.count; i++)
    s.values[i] += 5;
  CHECK_EACH(i, N, a, i);
#pragma acc exit data copyout(a, s)
  CHECK(s.values == a);
  CHECK_EACH(i, N, a, i + 5);
}

/* Each row is reported once for each of its elements. */
static void rows_by_column(void) {
  int *rows[10], **table = rows;
  FILL(i, 10, rows, a + 10 * i);
  FILL(i, N, a, -1);
#pragma acc parallel loop
  for (int j = 0; j < 10; j += 3)
    for (int i = 0; i < 10; i++)
      table[i][j] = i;
  CHECK_EACH(i, N, a, i % 10 % 3 ? -1 : i / 10);
}

int main(void) {
  unattached_member();
  rows_by_column();
  sticking_out();
  found_by_base();
  sections_apart();
  one_member_present();
  bound_on_device();
  return 0;
}
