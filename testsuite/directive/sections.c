/* Each way to write a section maps just its bytes. */
/* { dg-languages c c++ } */
/* { dg-devices separate } */
/* { dg-launches 0 } */
/* { dg-options -Wno-array-bounds } */
#include "check.h"
#include <openacc.h>

/* Whether the COUNT elements at FIRST are present, and those next to them are not. */
#define MAPS(first, count)                                                                         \
  CHECK(acc_is_present((void *)(first), (count) * sizeof *(first)) &&                              \
        !acc_is_present((char *)(first)-1, 1) && !acc_is_present((char *)((first) + (count)), 1))

struct inner {
  int before, *values, fixed[6], after;
};
struct outer {
  struct inner *inner;
};

static int storage[64], calls;

static int counted(int value) {
  calls++;
  return value;
}

static void one_dimension(int *p, int n) {
  int a[10];
  unsigned char small = 200;
#pragma acc data create(p[:n])
  MAPS(p, n);
#pragma acc data create(p[-2:small / 50])
  MAPS(p - 2, 4);
#pragma acc data create(p[n > 1 ? 2 : 3:n < 1 ? 4 : 5])
  MAPS(p + 2, 5);
#pragma acc data create(p[n])
  MAPS(p + n, 1);
#pragma acc data create(a[3:])
  MAPS(a + 3, 7);
#pragma acc data create(a[:])
  MAPS(a, 10);
#pragma acc data create(((char *)p)[1:3])
  MAPS((char *)p + 1, 3);
#pragma acc data create(p[0:0])
  CHECK(!acc_is_present(p, 1));
}

static void bounds_are_evaluated_once(int *p, int n) {
#pragma acc data create(p[counted(1):counted(n)])
  {
    MAPS(p + 1, n);
    n = 0;
    p = NULL;
  }
  CHECK_EQUAL(calls, 2);
  CHECK(!acc_is_present(storage + 9, 1));
}

static void false_condition_evaluates_nothing(struct inner *s) {
#pragma acc data if (s) copy(s->values[0:s->after])
  {
#pragma acc update if (s) self(s->values[0:s->after])
  }
}

static void members(int *p) {
  struct inner items[2] = {{0, NULL, {0}, 0}, {0, p, {0}, 0}};
  struct outer holder = {&items[1]}, *s = &holder;
#pragma acc data create(s->inner->values[:4])
  MAPS(p, 4);
#pragma acc data create(items[1].fixed[2:])
  MAPS(items[1].fixed + 2, 4);
#pragma acc data create(holder.inner->after)
  MAPS(&items[1].after, 1);
#pragma acc data create(*s)
  MAPS(s, 1);
}

static void several_dimensions(int rows, int columns) {
  int fixed[4][6], varying[rows][columns], (*p)[columns] = varying;
  int *table[2] = {storage + 8, storage + 32}, **jagged = table;
#pragma acc data create(fixed[1:2][:])
  MAPS(fixed[1], 12);
#pragma acc data create(fixed[2][1:3])
  MAPS(fixed[2] + 1, 3);
#pragma acc data create(varying)
  MAPS(varying[0], rows * columns);
#pragma acc data create(p[1:2][0:columns])
  MAPS(varying[1], 2 * columns);
#pragma acc data create(jagged[1][2:3])
  {
    MAPS(table[1] + 2, 3);
    CHECK(!acc_is_present(table + 1, 1));
  }
#pragma acc data create(jagged[0:2][1:4])
  {
    MAPS(table, 2);
    MAPS(table[0] + 1, 4);
    MAPS(table[1] + 1, 4);
  }
}

#ifndef __cplusplus
static void array_parameters(int n, int fixed[3][4], int varying[n][2]) {
  n = 0;
#pragma acc data create(fixed)
  MAPS(fixed[0], 12);
#pragma acc data create(varying)
  MAPS(varying[0], 10);
#pragma acc data create(fixed[1:][:])
  MAPS(fixed[1], 8);
}
#endif

static void bare_pointers(int *p) {
  struct inner item = {0, p, {0}, 0}, *s = &item;
#pragma acc data copyin(p)
  CHECK(acc_is_present(&p, sizeof p) && !acc_is_present(p, 1));
#pragma acc enter data copyin(s)
#pragma acc enter data copyin(s->values[0:3])
  MAPS(s, 1);
  FILL(i, 3, p, 7);
#pragma acc update device(p)
  FILL(i, 3, p, 0);
#pragma acc exit data copyout(s->values)
#pragma acc exit data delete(s)
  CHECK_EACH(i, 3, p, 7);
  CHECK(!acc_is_present(p, 1) && !acc_is_present(s, 1));
}

int main(void) {
  one_dimension(storage + 8, 6);
  bounds_are_evaluated_once(storage + 8, 6);
  false_condition_evaluates_nothing(NULL);
  members(storage + 8);
  several_dimensions(4, 5);
#ifndef __cplusplus
  array_parameters(5, (int(*)[4])(storage + 8), (int(*)[2])(storage + 32));
#endif
  bare_pointers(storage + 8);
  return 0;
}
