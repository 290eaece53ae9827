/* A reduction over rows' own sums needs no more launches than a plain one: on OpenCL, two. */
/* { dg-devices opencl } */
/* { dg-option-sets -O2 } */
/* { dg-launches 2 } */
/* { dg-no-info "implicit copy.*cells|GPU copy of cells" } */
#include "check.h"

__attribute__((noipa)) static int total_of(int rows, int columns, const int *cells, int *sums) {
  int total = 5;
#pragma acc data copyin(cells [0:rows * columns]) copyout(sums [0:rows])
#pragma acc parallel loop reduction(+ : total)
  for (int i = 0; i < rows; i++) {
    int sum = 0;
#pragma acc loop reduction(+ : sum)
    for (int j = 0; j < columns; j++)
      sum += cells[i * columns + j];
    sums[i] = sum;
    total += sum;
  }
  return total;
}

int main(void) {
  enum { ROWS = 11, COLUMNS = 67 };
  int cells[ROWS * COLUMNS], sums[ROWS];
  FILL(at, ROWS * COLUMNS, cells, (int)at / COLUMNS);
  CHECK_EQUAL(total_of(ROWS, COLUMNS, cells, sums), 5 + COLUMNS * ROWS * (ROWS - 1) / 2);
  for (int i = 0; i < ROWS; i++)
    CHECK_EQUAL(sums[i], i * COLUMNS);
}
