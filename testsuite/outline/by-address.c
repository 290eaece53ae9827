/* A scalar that a routine sets through its address is private to each iteration, at every level. */
/* { dg-option-sets -O2 } */
/* { dg-fallback opencl } */
#include "check.h"

enum { ROWS = 3, WIDTH = 3000 };
static int grid[ROWS][WIDTH];

/* Recursion keeps it from being inlined. */
static void count_up(int *result, int from, int steps) {
  if (steps == 0) {
    *result = from;
    return;
  }
  count_up(result, from, steps - 1); /* { dg-warning "on OpenCL devices.* is recursive" } */
  ++*result;
}

int main(void) {
  int value = 0;
#pragma acc parallel loop gang
  for (int i = 0; i < ROWS; i++)
#pragma acc loop vector
    for (int j = 0; j < WIDTH; j++) {
      count_up(&value, i + j, 5);
      grid[i][j] = value;
    }
  for (int i = 0; i < ROWS; i++)
    CHECK_EACH(j, WIDTH, grid[i], i + j + 5);
}
