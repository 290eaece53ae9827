/* `kernels` with no clauses, over arrays of one to three dimensions and awkward sizes. */
/* { dg-oracle } */
/* { dg-option-sets -O0 -O1 "-O2 -g" -O3 } */
#include "check.h"

static void one_dimension(int n) {
  int a[n], b[n], c[n];
  FILL_ALL(int, a, random_below(1000));
  FILL_ALL(int, b, random_below(1000));
  /* { dg-info " @LINE+2@, Loop is parallelizable" } */
#pragma acc kernels
  for (int i = 0; i < n; i++)
    c[i] = a[i] + b[i];
  SHOW_ALL(int, c);
}

static void two_dimensions(int rows, int columns) {
  float a[rows][columns], b[rows][columns], c[rows][columns];
  FILL_ALL(float, a, random_below(1000));
  FILL_ALL(float, b, random_below(1000));
  /* { dg-info " @LINE+2@, Loop is parallelizable" } */
#pragma acc kernels
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++)
      c[i][j] = a[i][j] - 2 * b[i][j];
  SHOW_ALL(float, c);
}

static void three_dimensions(int pages, int rows, int columns) {
  long a[pages][rows][columns], c[pages][rows][columns];
  FILL_ALL(long, a, random_bits());
  /* { dg-info " @LINE+2@, Loop is parallelizable" } */
#pragma acc kernels
  for (int k = 0; k < pages; k++)
    for (int i = 0; i < rows; i++)
      for (int j = 0; j < columns; j++)
        c[k][i][j] = a[k][i][j] + 10000 * k + 100 * i + j;
  SHOW_ALL(long, c);
}

/* The outer loop is the contiguous one, and the counters are declared as in C89. */
static void column_order(int rows, int columns) {
  short a[rows][columns], t[columns][rows];
  int i, j;
  FILL_ALL(short, a, random_below(1000));
  /* { dg-info " @LINE+2@, Loop is parallelizable" } */
#pragma acc kernels
  for (j = 0; j < columns; j++)
    for (i = 0; i < rows; i++)
      t[j][i] = a[i][j]++;
  SHOW_ALL(short, a);
  SHOW_ALL(short, t);
}

static void stencil(int rows, int columns, double (*from)[columns], double to[rows][columns]) {
  /* { dg-info " @LINE+2@, Loop is parallelizable" } */
#pragma acc kernels
  for (int i = 1; i < rows - 1; i++)
    for (int j = 1; j < columns - 1; j++)
      to[i][j] = (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1]) / 4;
}

static void flat_product(int n, int m, int depth, const int *a, const int *b, int *c) {
  /* { dg-info " @LINE+2@, Loop is parallelizable" } */
#pragma acc kernels
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      c[i * m + j] = 0;
      for (int k = 0; k < depth; k++)
        c[i * m + j] += a[i * depth + k] * b[k * m + j];
    }
}

static void through_pointers(int rows, int columns) {
  double from[rows][columns], to[rows][columns];
  FILL_ALL(double, from, random_below(1000));
  FILL_ALL(double, to, -1);
  stencil(rows, columns, from, to);
  SHOW_ALL(double, to);

  int a[rows * 7], b[7 * columns], c[rows * columns];
  FILL_ALL(int, a, random_below(100));
  FILL_ALL(int, b, random_below(100));
  flat_product(rows, columns, 7, a, b, c);
  SHOW_ALL(int, c);
}

/* Statements between the loops run once, in order, and scalars come back. */
static void several_steps(int n) {
  int a[n], b[n], scale = 1, last = -1;
#pragma acc kernels
  {
    for (int i = 0; i < n; i++)
      a[i] = i + scale;
    scale = a[n / 2] + 2;
    for (int i = 0; i < n; i++)
      b[i] = a[n - 1 - i] * scale;
    for (int step = 0; step < 3; step++) {
      for (int i = 0; i < n; i++)
        a[i] = b[(i + 1) % n] + step;
      for (int i = 0; i < n; i++)
        b[i] = a[(i + 2) % n] - 1;
    }
    last = b[n - 1];
  }
  SHOW_ALL(int, a);
  SHOW_ALL(int, b);
  SHOW(scale);
  SHOW(last);
}

int main(void) {
  static const int sizes[] = {1, 2, 31, 32, 33, 257, 4099};
  for (size_t s = 0; s < COUNT(sizes); s++) {
    one_dimension(sizes[s]);
    several_steps(sizes[s]);
  }
  static const int shapes[][2] = {{1, 1}, {1, 301}, {301, 1}, {3, 3}, {37, 131}};
  for (size_t s = 0; s < COUNT(shapes); s++) {
    two_dimensions(shapes[s][0], shapes[s][1]);
    three_dimensions(3, shapes[s][0], shapes[s][1]);
    column_order(shapes[s][0], shapes[s][1]);
    through_pointers(shapes[s][0], shapes[s][1]);
  }
  one_dimension(100003);
  three_dimensions(70001, 1, 1);
}
