/* `swapin` makes a transposed copy where the target would walk an array against its layout. */
/* { dg-option-sets -O2 } */
/* { dg-oracle } */
#include "check.h"

/* Large enough to repay a copy on any device. */
enum { ROWS = 310, COLUMNS = 203, DEPTH = 307 };

static int left[ROWS][DEPTH], right[DEPTH][COLUMNS], wide[COLUMNS][DEPTH], result[ROWS][COLUMNS];

static void show_result(void) {
  unsigned hash = 0;
  for (int i = 0; i < ROWS; i++)
    for (int k = 0; k < COLUMNS; k++)
      hash = hash * 31 + result[i][k];
  SHOW(hash);
}

/* A thread walks down the columns of `right`. */
static void triangle(void) {
  /* { dg-info "right is read from a transposed copy" } */
#pragma acc parallel loop copyin(left) copyout(result) swapin(right(dimension order:1, 2))
  for (int i = 0; i < ROWS; i++)
    for (int k = 0; k < COLUMNS; k++) {
      int sum = 0;
      for (int j = k; j < DEPTH; j++)
        sum += left[i][j] * right[j][k];
      result[i][k] = sum;
    }
  show_result();
}

/* Neighbouring lanes are in different rows of `rows`, which they read backwards. */
static void recurrence(const int *rows, int columns, int depth) {
  /* { dg-info "rows is read from a transposed copy" } */
#pragma acc parallel loop collapse(2) copyout(result) swapin(rows) annotate(dimension(rows(columns, depth)))
  for (int i = 0; i < ROWS; i++)
    for (int k = 1; k < columns; k++) {
      unsigned state = 1;
      for (int j = 2; j < depth; j++)
        state = state % 1000 / (left[i][j] + 1U) + rows[k * depth + depth - j] - rows[k * depth - j];
      result[i][k] = (int)state;
    }
  show_result();
}

/* The clause names the array that is contiguous already, and one that is written. */
static void poor_hints(void) {
  /* { dg-no-info "(left|result) is read from a transposed copy" } */
#pragma acc parallel loop swapin(left(dimension order:1, 2)) swap(result(dimension order:1, 2))
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < COLUMNS; j++)
      result[i][j] += left[i][j];
  show_result();
}

int main(void) {
  FILL_ALL(int, left, random_below(10));
  FILL_ALL(int, right, random_below(10));
  FILL_ALL(int, wide, random_below(10));
  triangle();
  recurrence(wide[0], COLUMNS, DEPTH);
  recurrence(wide[0], 5, 7);
  poor_hints();
  return 0;
}
