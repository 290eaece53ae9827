/* Reductions on inner loops, across levels, on present variables, and with no clause. */
/* { dg-oracle } */
/* { dg-oclgrind } */
#include "check.h"

static void per_row(int rows, int columns, int a[rows][columns]) {
  long sums[rows], total = 5;
  int shifted[rows][columns];
#pragma acc parallel loop reduction(+:total) copyin(a[0:rows])
  for (int i = 0; i < rows; i++) {
    long sum = i;
    int low = 1000;
#pragma acc loop reduction(+:sum) reduction(min:low)
    for (int j = 0; j < columns; j++) {
      sum += a[i][j];
      low = a[i][j] < low ? a[i][j] : low;
    }
#pragma acc loop
    for (int j = 0; j < columns; j++)
      shifted[i][j] = a[i][j] - low;
    sums[i] = sum;
    total += sum % 10;
  }
  SHOW_ALL(long, sums);
  SHOW_ALL(int, shifted);
  SHOW(total);
}

static void across_levels(int rows, int columns, int a[rows][columns]) {
  long total = 1;
#pragma acc parallel loop gang reduction(+:total) copyin(a[0:rows])
  for (int i = 0; i < rows; i++) {
    total += 1000;
#pragma acc loop worker reduction(+:total)
    for (int part = 0; part < 3; part++) {
      total += 100;
#pragma acc loop vector reduction(+:total)
      for (int j = part; j < columns; j += 3)
        total += a[i][j];
    }
  }
  SHOW(total);

#pragma acc parallel copyin(a[0:rows]) copy(total)
#pragma acc loop collapse(2) reduction(+:total)
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++)
      total += a[i][j] * j;
  SHOW(total);
}

static void with_no_clause(int rows, int columns, int a[rows][columns]) {
  double sum = 0.25;
  int high = -1, odd = 0, by_column[columns];
#pragma acc kernels
  {
    for (int i = 0; i < rows; i++)
      for (int j = 0; j < columns; j++) {
        sum += a[i][j];
        if (a[i][j] > high)
          high = a[i][j];
        if (a[i][j] % 2)
          odd++;
      }
    for (int j = 0; j < columns; j++) {
      by_column[j] = high;
      for (int i = 0; i < rows; i++)
        by_column[j] -= a[i][j];
    }
  }
  SHOW(sum);
  SHOW(high);
  SHOW(odd);
  SHOW_ALL(int, by_column);
}

static void on_the_device(int rows, int columns, int a[rows][columns]) {
  int sum = 7;
#pragma acc data copy(sum) copyin(a[0:rows])
  for (int i = 0; i < rows && i < 3; i++) {
#pragma acc parallel loop reduction(+:sum)
    for (int j = 0; j < columns; j++)
      sum += a[i][j];
#pragma acc serial loop reduction(+:sum)
    for (int j = 0; j < 4; j++)
      sum += j;
  }
  SHOW(sum);
}

int main(void) {
  const int shapes[][2] = {{1, 1},
                           {3, problem_size(20011, 300)},
                           {problem_size(5003, 40), 2},
                           {problem_size(211, 5), problem_size(263, 37)}};
  for (size_t s = 0; s < COUNT(shapes); s++) {
    int rows = shapes[s][0], columns = shapes[s][1], a[rows][columns];
    FILL_ALL(int, a, random_below(1000));
    per_row(rows, columns, a);
    across_levels(rows, columns, a);
    with_no_clause(rows, columns, a);
    on_the_device(rows, columns, a);
  }
}
