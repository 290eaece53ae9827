/* `private` of rows that are reached through pointers. */
/* { dg-languages c c++ } */
#include "check.h"

enum { N = 200 };

static long results[N];

/* The original has no rows at all. */
static void on_a_loop(long **block, int rows, int columns) {
#pragma acc parallel loop private(block[1:rows][2:columns])
  for (int i = 0; i < N; i++) {
    for (int r = 1; r <= rows; r++)
      for (int c = 2; c < 2 + columns; c++)
        block[r][c] = i + 10L * r + c;
    results[i] = block[1 + i % rows][2 + i % columns];
  }
  CHECK_EACH(i, N, results, i + 10 * (1 + i % rows) + 2 + i % columns);
}

static void on_the_region(void) {
  float *table[3];
#pragma acc parallel private(table[0:3][0:4])
  {
#pragma acc loop
    for (int i = 0; i < N; i++) {
      for (int at = 0; at < 12; at++)
        table[at / 4][at % 4] = (float)(i * at);
      results[i] = (long)table[i % 3][3];
    }
  }
  CHECK_EACH(i, N, results, i * (i % 3 * 4 + 3));
}

static void chosen_by_a_row(int **links) {
#pragma acc parallel loop private(links[0:3][0:2])
  for (int i = 0; i < N; i++) {
    for (int r = 0; r < 3; r++) {
      links[r][0] = (r + i) % 3;
      links[r][1] = i * 10 + r;
    }
    results[i] = links[links[1][0]][1];
  }
  CHECK_EACH(i, N, results, i * 10 + (1 + i) % 3);
}

int main(void) {
  on_a_loop(NULL, 5, 7);
  on_the_region();
  chosen_by_a_row(NULL);
  return 0;
}
