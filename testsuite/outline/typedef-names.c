/* A clause finds the private copy that an outer directive made, however its type is spelled. */
/* { dg-languages c c++ } */
#include "check.h"

typedef double real;
typedef real triple[3];
typedef real *cursor;

enum { ROWS = 6, COLUMNS = 700 };

static real data[ROWS][COLUMNS];

static void reductions(void) {
  real by_element[3], results[ROWS * 2];
  triple by_array;
#pragma acc parallel loop gang private(by_element, by_array)
  for (int i = 0; i < ROWS; i++) {
    for (int k = 0; k < 3; k++)
      by_element[k] = by_array[k] = k;
#pragma acc loop vector reduction(+:by_element, by_array)
    for (int j = 0; j < COLUMNS; j++) {
      by_element[j % 3] += data[i][j];
      by_array[j % 2] += j;
    }
    results[2 * i] = by_element[i % 3];
    results[2 * i + 1] = by_array[i % 3];
  }
  for (int i = 0; i < ROWS; i++) {
    real element = i % 3, array = i % 3;
    for (int j = 0; j < COLUMNS; j++) {
      element += j % 3 == i % 3 ? data[i][j] : 0;
      array += j % 2 == i % 3 ? j : 0;
    }
    CHECK_EQUAL(results[2 * i], element);
    CHECK_EQUAL(results[2 * i + 1], array);
  }
}

/* The inner copies are fresh, so the gang's keep their values. */
static void copies_of_copies(void) {
  real scalar, array[2], results[ROWS];
  cursor at;
#pragma acc parallel loop gang private(scalar, array, at)
  for (int i = 0; i < ROWS; i++) {
    at = results + i;
    scalar = array[0] = i;
#pragma acc loop vector private(scalar, array, at)
    for (int j = 0; j < COLUMNS; j++) {
      at = &data[i][j];
      scalar = array[0] = *at;
      *at = scalar + array[0];
    }
    *at = scalar + array[0];
  }
  CHECK_EACH(i, ROWS, results, 2 * i);
}

int main(void) {
  for (int i = 0; i < ROWS; i++)
    FILL(j, COLUMNS, data[i], i + j);
  reductions();
  copies_of_copies();
}
