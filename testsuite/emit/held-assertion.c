/* Assertions that hold change nothing, also between barriers and in a reduction.
   { dg-oclgrind } */
#include "check.h"
#include <assert.h>

enum { ROWS = 5, COLUMNS = 300 };

int main(void) {
  static int cells[ROWS][COLUMNS], sums[ROWS];
#pragma acc parallel loop gang copy(cells, sums)
  for (int i = 0; i < ROWS; i++) {
    int sum = 0;
#pragma acc loop vector
    for (int j = 0; j < COLUMNS; j++) {
      assert(cells[i][j] == 0);
      cells[i][j] = i + j;
    }
    assert(cells[i][1] == i + 1);
#pragma acc loop vector reduction(+ : sum)
    for (int j = 0; j < COLUMNS; j++) {
      assert(cells[i][COLUMNS - 1 - j] >= 0);
      sum += cells[i][COLUMNS - 1 - j];
    }
    sums[i] = sum;
  }
  CHECK_EACH(i, ROWS, sums, i * COLUMNS + COLUMNS * (COLUMNS - 1) / 2);
  return 0;
}
