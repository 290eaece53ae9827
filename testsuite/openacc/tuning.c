/* Clauses that tune a schedule, and several gang loops in one region, keep the answer. */
/* { dg-oracle } */
/* { dg-oclgrind } */
#include "check.h"

enum { ROWS = 19, COLUMNS = 45 };
static int a[ROWS][COLUMNS], b[ROWS][COLUMNS], totals[ROWS];

static void tiles_and_caches(void) {
#pragma acc parallel loop tile(8, 4)
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLUMNS; j++)
      b[i][j] += a[i][j] + i;
#pragma acc kernels loop independent gang vector tile(*, *)
  for (int i = ROWS - 1; i >= 0; i -= 2)
    for (int j = 1; j < COLUMNS; j++)
      b[i][j] += j;
#pragma acc parallel loop gang
  for (int i = 0; i < ROWS; i++)
#pragma acc loop vector
    for (int j = 1; j < COLUMNS - 1; j++) {
#pragma acc cache(readonly: b[i][j - 1:3])
      a[i][j] = b[i][j - 1] + b[i][j + 1];
    }
  SHOW_ALL(int, a);
  SHOW_ALL(int, b);
}

static void sizes_and_dimensions(int gangs) {
#pragma acc parallel loop gang vector vector_length(64) device_type(nvidia) vector_length(4096)    \
    device_type(*) num_gangs(gangs)
  for (int j = 0; j < COLUMNS; j++)
    a[0][j] += j;
#pragma acc parallel num_gangs(gangs, 2)
#pragma acc loop gang(dim: 2)
  for (int i = 0; i < ROWS; i++)
#pragma acc loop gang(dim: 1)
    for (int j = 0; j < COLUMNS; j++)
      a[i][j] += i * j;
#pragma acc parallel loop gang(static: 3) num_gangs(gangs)
  for (int i = 0; i < ROWS; i++)
    a[i][0] += 1;
#pragma acc parallel loop collapse(force: 2)
  for (int i = 0; i < ROWS; i++) {
    int offset = 3 * i;
    for (int j = 0; j < COLUMNS; j++)
      a[i][j] += offset;
  }
  SHOW_ALL(int, a);
}

static void gang_loops_in_a_row(void) {
#pragma acc parallel
  {
    int bias = 3;
#pragma acc loop collapse(2)
    for (int i = 0; i < ROWS; i++)
      for (int j = 0; j < COLUMNS; j++)
        b[i][j] = a[i][j] + bias;
#pragma acc loop gang
    for (int i = 0; i < ROWS; i++) {
      int sum = bias;
#pragma acc loop vector reduction(+:sum)
      for (int j = 0; j < COLUMNS; j++)
        sum += b[ROWS - 1 - i][j];
      totals[i] = sum;
    }
  }
  SHOW_ALL(int, totals);
}

int main(void) {
  FILL_ALL(int, a, random_below(1000));
  tiles_and_caches();
  sizes_and_dimensions(5);
  gang_loops_in_a_row();
}
