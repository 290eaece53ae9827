/* Inner loops of every length get a team, a group or the whole device. */
/* { dg-also-on host } */
/* { dg-devices threaded } */
/* { dg-option-sets -O2 } */
/* { dg-oclgrind } */
/* { dg-info "OpenCL code: Up to 32 lanes share .*, since it is short" } */
/* { dg-info "OpenCL code: Up to 32 lanes share .*, since the outer one is short" } */
/* { dg-info "OpenCL code: #pragma acc loop vector" } */
/* { dg-info "OpenCL code: If .* short, its inner reductions get the whole device" } */
#include "support/twice.h"

static void sparse(int rows, const int *start, const int *column, const float *value,
                   const float *x, float *y) {
#pragma acc parallel loop if (offload)
  for (int i = 0; i < rows; i++) {
    float sum = y[i];
#pragma acc loop reduction(+: sum)
    for (int j = start[i]; j < start[i + 1]; j++)
      sum += value[j] * x[column[j]];
    y[i] = sum;
  }
}

/* An inner result, a total over both loops, and the last place at which something was found. */
static void statistics(int m, int n, const int *a, int *largest, int *last_zero, long *total) {
  long sum = 0;
#pragma acc parallel loop reduction(+: sum) if (offload)
  for (int i = 0; i < m; i++) {
    int top = -1, found = -1;
#pragma acc loop reduction(max: top) reduction(+: sum)
    for (int j = 0; j < n; j++) {
      top = a[i * n + j] > top ? a[i * n + j] : top;
      sum += a[i * n + j];
      if (!a[i * n + j])
        found = j;
    }
    largest[i] = top;
    last_zero[i] = found;
    sum += top;
  }
#pragma acc serial if (offload)
  *total = sum;
}

/* Each step reads what other lanes wrote in the one before, and one lane takes a ticket for all. */
static void phases(int m, int n, int *a, int *tickets) {
#pragma acc parallel loop gang if (offload)
  for (int i = 0; i < m; i++) {
    int row[n + 1], first = n ? a[i * n] : 0, ticket;
    if (first == 3)
      continue;
#pragma acc atomic capture
    ticket = tickets[i]++;
    for (int round = 0; round < 1 + i % 3; round++) {
#pragma acc loop vector
      for (int j = 0; j < n; j++)
        row[j] = a[i * n + j] + first;
      row[n] = ticket;
#pragma acc loop vector
      for (int j = 0; j < n; j++)
        a[i * n + j] = row[j + 1] + row[n - 1 - j];
    }
  }
}

/* Few columns, each long, and contiguous across. */
static void column_sums(int m, int n, const int *a, int *sums) {
#pragma acc parallel loop if (offload)
  for (int j = 0; j < m; j++) {
    int sum = sums[j];
#pragma acc loop reduction(+: sum)
    for (int i = 0; i < n; i++)
      sum += a[i * m + j];
    sums[j] = sum;
  }
}

/* More partial results than a group's scratchpad could hold at once. */
#define FIVE(F, x) F(x##0) F(x##1) F(x##2) F(x##3) F(x##4)
#define ALL(F) FIVE(F, 1) FIVE(F, 2) FIVE(F, 3) FIVE(F, 4) FIVE(F, 5)
#define DECLARE(k) long sum##k = 0;
#define ADD(k) sum##k += a[i] * (i % k);
#define STORE(k) sums[k] = sum##k;
static void many_sums(int n, const int *a, long *sums) {
#pragma acc kernels if (offload)
  {
    ALL(DECLARE)
    for (int i = 0; i < n; i++) {
      ALL(ADD)
    }
    ALL(STORE)
  }
}

int main(void) {
  int *values = CARVE(int, 301, 0);
  long *totals = CARVE(long, 55, 0);
  TWICE(many_sums(301, values, totals));
  static const int shapes[][2] = {{0, 4}, {3, 0},    {37, 9},    {5, 131},  {2, 1031},
                                  {1, 1}, {301, 33}, {67, 1024}, {3, 70001}};
  for (int s = 0; s < problem_size(COUNT(shapes), 5); s++) {
    int m = shapes[s][0], n = shapes[s][1], count = m * n;
    int *start = CARVE(int, m + 1, 0), *column = CARVE(int, count, 1);
    start[0] = 0;
    for (int i = 0; i < m; i++)
      start[i + 1] = start[i] + random_below(n + 1);
    float *value = CARVE(float, count, 2), *x = CARVE(float, 7, 0), *y = CARVE(float, m, 0);
    TWICE(sparse(m, start, column, value, x, y));

    int *a = CARVE(int, count, s % 4), *largest = CARVE(int, m, 0), *last_zero = CARVE(int, m, 0);
    long *total = CARVE(long, 1, 0);
    TWICE(statistics(m, n, a, largest, last_zero, total));

    a = CARVE(int, count, 1);
    int *tickets = CARVE(int, m, 0);
    TWICE(phases(m, n, a, tickets));

    a = CARVE(int, count, 3);
    int *sums = CARVE(int, m, 0);
    TWICE(column_sums(m, n, a, sums));
  }
}
