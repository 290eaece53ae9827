/* Routines at each level, from this file and another, with the globals that they declare. */
/* { dg-oracle } */
/* { dg-additional-sources support/routines.c } */
#include "check.h"

enum { ROWS = 9, WIDTH = 77 };
static int grid[ROWS][WIDTH], sums[ROWS];

extern int weight;
#pragma acc declare create(weight)

#pragma acc routine seq
int weighted(int x);

#pragma acc routine vector
int row_sum(const int *row, int width);

#pragma acc routine vector
static void add_to_row(int *row, int width, int amount) {
#pragma acc loop vector
  for (int j = 0; j < width; j++)
    row[j] += amount + j;
}

#pragma acc routine worker
static void add_to_halves(int *row, int width) {
#pragma acc loop worker
  for (int half = 0; half < 2; half++)
    add_to_row(row + half * (width / 2), width / 2, half);
}

static void add_to_grid(int (*rows)[WIDTH], int count);
#pragma acc routine(add_to_grid) gang

static void add_to_grid(int (*rows)[WIDTH], int count) {
#pragma acc loop gang
  for (int i = 0; i < count; i++)
    add_to_halves(rows[i], WIDTH);
}

int main(void) {
  FILL_ALL(int, grid, random_below(100));
  for (weight = 2; weight < 4; weight++) {
#pragma acc update device(weight)
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < ROWS; i++)
      for (int j = 0; j < WIDTH; j++)
        grid[i][j] = weighted(grid[i][j]);
#pragma acc parallel loop gang
    for (int i = 0; i < ROWS; i++) {
      add_to_row(grid[i], WIDTH, i);
      sums[i] = row_sum(grid[i], WIDTH);
    }
#pragma acc parallel num_gangs(4)
    add_to_grid(grid, ROWS);
#pragma acc parallel
    add_to_grid(grid, ROWS - 1);
    SHOW_ALL(int, grid);
    SHOW_ALL(int, sums);
  }
}
