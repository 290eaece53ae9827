// However a counted loop is spelled, analysis sees through it and finds it parallel.
/* { dg-oracle } */
/* { dg-no-info "prevents|dependence|sequential|not countable" } */
#include "check.h"
#include <algorithm>

enum { ROWS = 37, COLUMNS = 53, N = ROWS * COLUMNS };
static double in[N], out[2 * N];

struct grid {
  int rows, columns;
  double *cells;

  void scale_all() {
#pragma acc kernels copy(cells[0:N])
    for (int i = 0; i < rows; i++)
      for (int j = 0; j < columns; j++)
        cells[i * columns + j] *= 3;
  }
};

static void counters(int n, size_t size, unsigned count) {
#pragma acc kernels
  for (int i = n - 1; i >= 0; i--)
    out[i] += in[i];
#pragma acc kernels
  for (int i = 0; (size_t)i < size; i++)
    out[i] += 2 * in[i];
#pragma acc kernels
  for (unsigned i = 1; i != count; i++)
    out[i] += in[i - 1];
#pragma acc kernels
  for (short i = 3; i <= 1000; i += 5)
    out[i] += 7;
#pragma acc kernels
  for (int i = 0, k = 1; i < n; i++, k += 2)
    out[k] += in[i];
#pragma acc kernels
  for (double *p = out; p != out + n; ++p)
    *p *= 2;
#pragma acc kernels
  {
    size_t left = size;
    while (left--)
      out[left] += 1;
  }
  SHOW_ALL(double, out);
}

static void carried(int rows, int columns) {
  double sum = 0, largest = -1;
  int found = 0;
#pragma acc kernels
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++) {
      double value = in[i * columns + j];
      if (value < 5)
        continue;
      if (j % 2)
        sum += value;
      largest = std::max(largest, value);
      if (value == 99)
        found = 1;
    }
  SHOW(sum), SHOW(largest), SHOW(found);
}

int main() {
  FILL(i, N, in, random_below(100));
  counters(N, N, N);
  carried(ROWS, COLUMNS);
  grid g = {ROWS, COLUMNS, out};
  g.scale_all();
  SHOW_ALL(double, out);
}
