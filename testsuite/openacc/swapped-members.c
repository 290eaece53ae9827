/* The host sees what `kernels` does to pointers that are attached. */
/* { dg-languages c c++ } */
#include "check.h"

enum { N = 100, ROWS = 4 };

struct field {
  int *now, *next;
};

static void step(struct field *f) {
#pragma acc kernels present(f[0:1])
  {
    for (int i = 0; i < N; i++)
      f->next[i] = f->now[i] + i;
    int *former = f->now;
    f->now = f->next;
    f->next = former;
  }
}

static void members(void) {
  static int first[N], second[N];
  struct field f = {first, second};
#pragma acc data copyin(f) copy(f.now[0:N], f.next[0:N])
  {
    for (int turn = 0; turn < 3; turn++)
      step(&f);
#pragma acc update self(f.now[0:2])
    CHECK_EQUAL(f.now[1], 3);
  }
  CHECK(f.now == second && f.next == first);
  CHECK_EACH(i, N, f.now, 3 * i);
  CHECK_EACH(i, N, f.next, 2 * i);
}

static void row_pointers(void) {
  static int cells[ROWS][N];
  int *rows[ROWS] = {cells[0], cells[1], cells[2], cells[3]};
#pragma acc kernels copy(rows[0:ROWS][0:N])
  {
    int *pivot = rows[2];
    rows[2] = rows[0];
    rows[0] = pivot;
    for (int i = 0; i < N; i++)
      rows[0][i] = i;
  }
  CHECK(rows[0] == cells[2] && rows[1] == cells[1] && rows[2] == cells[0]);
  CHECK_EACH(i, N, cells[2], i);
}

int main(void) {
  members();
  row_pointers();
  return 0;
}
