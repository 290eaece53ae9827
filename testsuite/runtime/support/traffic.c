/* Each function is a directive whose transfers are counted.
   SPDX-License-Identifier: MIT */
#include "check.h"

static char a[1000], grid[10][100];

static void overlapping(char *in, char *again, char *out) {
#pragma acc data copyin(in[0 : 100], again[50 : 100]) copyout(out[140 : 60])
  ;
}

static void strided(void) {
#pragma acc data copyin(grid[2 : 3][10 : 5])
  ;
}

static void touching_rows(char **rows) {
#pragma acc data copyout(rows[0 : 10][0 : 100])
  ;
}

static void nothing(char *null, int zero) {
#pragma acc data copy(null[0 : 10], a[5 : zero])
  ;
}

static void constant_table(void) {
  static const char table[500] = {1, 2, 3};
  for (int round = 0; round < 3; round++) {
#pragma acc parallel loop present(a)
    for (int i = 0; i < 10; i++)
      a[i] = table[(int)a[i]];
  }
}

/* New memory on the emulator is not zero, and never what an earlier mapping left there. */
static void unwritten(void) {
  static double values[8];
#pragma acc data copyin(values)
  ;
#pragma acc data copyout(values)
  ;
  CHECK_EACH(i, 8, values, NAN);
}

int main(void) {
  char *rows[10];
  FILL(i, 10, rows, grid[i]);
  overlapping(a, a, a);
  strided();
  touching_rows(rows);
  nothing(NULL, 0);
#pragma acc data copyin(a)
  constant_table();
  unwritten();
  return 0;
}
