/* Where Sunway's bare pointers get their extents from.  No region here may fall back on the host. */
/* { dg-languages c c++ } */
#include "check.h"

enum { N = 203, M = 17 };

#define NEW(type, count) ((type *)malloc(sizeof(type) * (count)))

static float **new_rows(int rows, int columns) {
  float **table = NEW(float *, rows);
  for (int i = 0; i < rows; i++) {
    table[i] = NEW(float, columns);
    FILL(j, columns, table[i], i * 100 + j);
  }
  return table;
}

static int *new_shuffle(int n) {
  int *order = NEW(int, n);
  FILL(i, n, order, (i * 5 + 3) % n);
  return order;
}

/* The subscripts are trusted before a length that is too short, or far too long. */
static void wrong_lengths(int last) {
  double *in = NEW(double, last + 1), *out = NEW(double, last + 1);
  FILL(i, last + 1, in, i);
#pragma acc parallel loop copyin(in) copyout(out) annotate(dimension(in(last), out(1L << 40)))
  for (int i = 0; i <= last; i++)
    out[i] = 2 * in[i];
  CHECK_EACH(i, last + 1, out, 2 * i);
}

static void gather_and_scatter(int n) {
  const int *order = new_shuffle(n);
  double *in = NEW(double, n + 1), *out = NEW(double, 2 * n);
  FILL(i, n + 1, in, i);
  FILL(i, 2 * n, out, -1);
#pragma acc parallel loop cache(in) copyout(out) annotate(dimension(in(n), out(n, 2)))
  for (int i = 0; i < n; i++)
    out[2 * order[i]] = in[order[i]] + in[i + 1];
  for (int i = 0; i < n; i++) {
    CHECK_EQUAL(out[2 * order[i]], order[i] + i + 1);
    CHECK_EQUAL(out[2 * order[i] + 1], -1);
  }
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
#pragma acc data copyin(in[1:n])
    out[i] = in[order[i] + 1];
  }
  CHECK_EACH(i, n, out, order[i] + 1);
}

static void rows_in_no_clause(int n, int m) {
  float **a = new_rows(n, m), **b = new_rows(n, m);
  int i, j;
#pragma acc parallel loop local(i, j) copyin(b)
  for (i = 1; i < n; i++)
    for (j = 0; j < m; j++)
      a[i][j] += b[i - 1][j];
  for (i = 0; i < n; i++)
    CHECK_EACH(k, m, a[i], i * 100 + k + (i ? (i - 1) * 100 + k : 0));
}

static void rows_chosen_by_data(int n, int m) {
  float **a = new_rows(n, m), **b = new_rows(n, m);
  const int *rows = new_shuffle(n), *columns = new_shuffle(m);
#pragma acc parallel loop annotate(dimension(a(n, m), b(n, m)))
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      a[i][columns[j]] = b[rows[i]][j];
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      CHECK_EQUAL(a[i][columns[j]], rows[i] * 100 + j);
}

struct matrix {
  int rows, *starts, *columns;
  double *values;
};

static double *global_vector;

static void sparse_product(const struct matrix *a, double *y, int entries) {
#pragma acc parallel loop copyout(y) cache(global_vector) \
    annotate(dimension(a->columns(entries), a->values(entries), global_vector(a->rows)))
  for (int i = 0; i < a->rows; i++) {
    double sum = 0;
    for (int k = a->starts[i]; k < a->starts[i + 1]; k++)
      sum += a->values[k] * global_vector[a->columns[k]];
    y[i] = sum;
  }
}

static void members(void) {
  struct matrix a = {N, NEW(int, N + 1), NEW(int, 2 * N), NEW(double, 2 * N)};
  double y[N];
  global_vector = NEW(double, N);
  FILL(i, N + 1, a.starts, 2 * i);
  FILL(k, 2 * N, a.columns, k * 7 % N);
  FILL(k, 2 * N, a.values, k % 2 + 1);
  FILL(i, N, global_vector, i);
  sparse_product(&a, y, 2 * N);
  CHECK_EACH(i, N, y, 14 * i % N + 2 * ((14 * i + 7) % N));
}

/* An ordinary data construct keeps data on the device for Sunway's regions too. */
static void present_data(int n) {
  const int *order = new_shuffle(n);
  int *values = NEW(int, n);
  FILL(i, n, values, i);
#pragma acc data copy(values[0:n])
  for (int step = 0; step < 3; step++) {
#pragma acc parallel loop cache(values) annotate(dimension(values(2 * n)))
    for (int i = 0; i < n; i++)
      values[order[i]] += 2;
  }
  CHECK_EACH(i, n, values, i + 6);
}

int main(void) {
  wrong_lengths(N);
  gather_and_scatter(N);
  rows_in_no_clause(N, M);
  rows_chosen_by_data(N, M);
  members();
  present_data(N);
  return 0;
}
