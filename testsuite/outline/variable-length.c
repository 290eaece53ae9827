/* Variable-length types whose sizes were evaluated outside a region, or inside it. */
/* { dg-option-sets -O0 "-O2 -g" "-O2 -g -flto -flto-partition=one" "-O1 -fPIC" } */
#include "check.h"

static void parameters(const int n, const int m, double a[n][m]) {
#pragma acc parallel loop copyout(a[0:n])
  for (int i = 0; i < n; i++) {
    double row[m];
    double(*same)[m] = a;
    for (int j = 0; j < m; j++)
      row[j] = i * m + j;
    for (int j = 0; j < m; j++)
      same[i][j] = row[m - 1 - j] + sizeof a[0];
  }
  for (int i = 0; i < n; i++)
    CHECK_EACH(j, m, a[i], i * m + m - 1 - j + m * sizeof(double));
}

/* The variables that gave the sizes have other values by the time of the region. */
static void changed_sizes(int n, int m) {
  typedef int row[m];
  int a[n][m], rows = n, columns = m;
  void *untyped = a;
  n = m = 1;
#pragma acc parallel loop collapse(2) copyout(a)
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++)
      a[i][j] = i * 100 + j + n + m;
#pragma acc data copy(a)
#pragma acc parallel loop
  for (int i = 0; i < rows; i++)
    ((row *)untyped)[i][1] += sizeof(row);
  for (int i = 0; i < rows; i++)
    CHECK_EACH(j, columns, a[i], i * 100 + j + 2 + (j == 1) * columns * sizeof(int));
}

static void array_parameter(int bins, int count[bins], int n) {
#pragma acc parallel copy(count)
#pragma acc loop reduction(+ : count)
  for (int i = 0; i < n; i++)
    count[i % bins]++;
  CHECK_EACH(k, bins, count, n / bins);
}

int main(void) {
  double a[30][7];
  int count[5] = {0};
  parameters(30, 7, a);
  changed_sizes(20, 9);
  array_parameter(5, count, 500);
}
