/* Gangs, workers and vector lanes: code between the levels runs once, and the lanes of a gang see
   each other's results after a loop. */
/* { dg-oracle } */
/* { dg-oclgrind } */
#include "check.h"

enum { ROWS = 7, PARTS = 5, WIDTH = 67 };
static int a[ROWS][WIDTH], b[ROWS][WIDTH], cube[ROWS][PARTS][WIDTH], visits[ROWS][PARTS];

static void continue_around_dependent_loops(void) {
#pragma acc parallel loop gang
  for (int row = 0; row < ROWS; row++) {
    if (a[row][0] % 3 == 0)
      continue;
#pragma acc loop vector
    for (int j = 0; j < WIDTH; j++)
      b[row][j] = a[row][j] * 2 + row;
#pragma acc loop vector
    for (int j = 0; j < WIDTH; j++)
      a[row][j] = b[row][WIDTH - 1 - j] + 1;
  }
  SHOW_ALL(int, a);
  SHOW_ALL(int, b);
}

static void three_levels(int gangs, int workers, int lanes) {
#pragma acc parallel num_gangs(gangs) num_workers(workers) vector_length(lanes)
#pragma acc loop gang
  for (int row = 0; row < ROWS; row++) {
    int base = ++a[row][0];
#pragma acc loop worker
    for (int part = 0; part < PARTS; part++) {
      int offset = base + visits[row][part]++;
#pragma acc loop vector
      for (int j = part; j < WIDTH; j++)
        cube[row][part][j] += offset + j;
      visits[row][part] += cube[row][part][WIDTH - 1] % 7;
    }
    a[row][1] += visits[row][PARTS - 1];
  }
  SHOW_ALL(int, cube);
  SHOW_ALL(int, visits);
  SHOW_ALL(int, a);
}

static void array_shared_by_lanes(int width) {
  int line[WIDTH];
#pragma acc parallel loop gang private(line)
  for (int row = 0; row < ROWS; row++) {
    int local[WIDTH];
#pragma acc loop vector
    for (int j = 0; j < width; j++)
      line[j] = a[row][j];
#pragma acc loop vector
    for (int j = 0; j < width; j++)
      local[j] = line[(j + 1) % width] - line[j];
#pragma acc loop vector
    for (int j = 0; j < width; j++)
      b[row][j] = local[width - 1 - j];
  }
  SHOW_ALL(int, b);
}

/* Gangs take different numbers of rounds, and one lane sets the flag that ends them. */
static void until_settled(void) {
#pragma acc parallel loop gang
  for (int row = 0; row < ROWS; row++) {
    int changed, rounds = 0;
    do {
      changed = 0;
#pragma acc loop vector
      for (int j = 0; j < WIDTH; j++)
        b[row][j] = a[row][(j + 1) % WIDTH] / (row + 2);
#pragma acc loop vector reduction(|:changed)
      for (int j = 0; j < WIDTH; j++) {
        changed |= a[row][j] != b[row][j];
        a[row][j] = b[row][j];
      }
      if (++rounds == 6)
        break;
    } while (changed);
    visits[row][0] = rounds;
  }
  SHOW_ALL(int, a);
  SHOW_ALL(int, visits);
}

static void one_level_alone(void) {
#pragma acc parallel loop gang
  for (int j = 0; j < WIDTH; j++)
    a[0][j] += j;
#pragma acc parallel loop worker
  for (int j = 0; j < WIDTH; j++)
    a[1][j] += j;
#pragma acc parallel loop vector
  for (int j = 0; j < WIDTH; j++)
    a[2][j] += j;
#pragma acc parallel loop gang worker vector
  for (int j = 0; j < WIDTH; j++)
    a[3][j] += j;
#pragma acc kernels loop independent gang(3) vector(32)
  for (int j = 0; j < WIDTH; j++)
    a[4][j] += j;
#pragma acc parallel
  a[5][0] += 1;
  SHOW_ALL(int, a);
}

int main(void) {
  FILL_ALL(int, a, random_below(1000));
  continue_around_dependent_loops();
  three_levels(1, 1, 1);
  three_levels(3, 2, 32);
  three_levels(11, 3, 17);
  array_shared_by_lanes(WIDTH);
  array_shared_by_lanes(1);
  until_settled();
  one_level_alone();
}
