/* Small data that shares a block and a copy still keeps to itself.
   SPDX-License-Identifier: GPL-3.0-or-later */
/* { dg-devices separate } */
/* { dg-option-sets -O2 } */
#include "check.h"
#include <openacc.h>

enum { ROWS = 700, LENGTH = 50, SIDE = 90 };

/* More rows than one block holds, with guards between them. */
static void use_rows(void) {
  short *rows[ROWS];
  for (int i = 0; i < ROWS; i++) {
    rows[i] = (short *)calloc(LENGTH + 8, sizeof **rows) + i % 7;
    for (int j = 0; j <= LENGTH; j++)
      rows[i][j] = (short)(i + j);
  }
#pragma acc data copy(rows[0:ROWS][0:LENGTH])
  {
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < ROWS; i++)
      for (int j = 0; j < LENGTH; j++)
        rows[i][j] *= 3;
    for (int i = 0; i < ROWS; i++)
      rows[i][LENGTH] = -1;
  }
  for (int i = 0; i < ROWS; i++) {
    for (int j = 0; j <= LENGTH; j++)
      CHECK_EQUAL(rows[i][j], j < LENGTH ? 3 * (i + j) : -1);
    free(rows[i] - i % 7);
  }
}

/* Neighbours on the host, each with another clause.  Each round reads what the last brought back. */
static void use_clauses(int queue) {
  static int all[6][5];
  int *in = all[0], *out = all[1], *cleared = all[2], *both = all[3], *own = all[4], *last = all[5];
  for (int i = 0; i < 30; i++)
    all[i / 5][i % 5] = i;
  for (int round = 0; round < 3; round++)
#pragma acc parallel loop async(queue) copyin(in[0:5]) copyout(out[0:5])                           \
    copyout(zero: cleared[0:5]) copy(both[0:5], last[0:5]) create(own[0:5])
    for (int i = 0; i < 5; i++) {
      own[i] = in[i] + 100;
      out[i] = own[i];
      cleared[i] += 7;
      both[i] += in[i];
      last[i] *= 2;
    }
#pragma acc wait
  for (int i = 0; i < 5; i++) {
    CHECK(in[i] == i && out[i] == i + 100 && cleared[i] == 7 && own[i] == 20 + i);
    CHECK(both[i] == 15 + 4 * i && last[i] == 8 * (25 + i));
  }
}

static void use_columns(void) {
  static double grid[SIDE][SIDE];
#pragma acc data create(grid)
  {
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < SIDE; i++)
      for (int j = 0; j < SIDE; j++)
        grid[i][j] = i * SIDE + j;
#pragma acc update self(grid[0:SIDE][7:2], grid[0:SIDE][1:1])
  }
  for (int i = 0; i < SIDE; i++)
    for (int j = 0; j < SIDE; j++)
      CHECK_EQUAL(grid[i][j], j == 1 || j == 7 || j == 8 ? i * SIDE + j : 0);
}

static void outlive_neighbour(void) {
  int stays[3] = {1, 2, 3}, goes[3] = {0}, next[3] = {0}, other[3] = {0};
#pragma acc data copyin(stays, goes)
  {
#pragma acc enter data create(stays)
  }
#pragma acc serial copy(next, other)
  next[1] = other[1] = -1;
  stays[1] = 0;
#pragma acc exit data copyout(stays)
  CHECK(stays[1] == 2 && next[1] == -1 && other[1] == -1);
}

int main(void) {
  use_rows();
  use_clauses(acc_async_sync);
  use_clauses(1);
  use_columns();
  outlive_neighbour();
}
