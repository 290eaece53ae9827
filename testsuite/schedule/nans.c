/* A floating-point minimum or maximum treats NaNs as the serial loop does, however it is spelled. */
/* { dg-oracle } */
/* { dg-option-sets -O2 } */
/* { dg-no-info "prevents parallelization|runs sequentially" } */
#include "check.h"

enum { ROWS = 150, COLUMNS = 400, COUNT = ROWS * COLUMNS };

#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define REDUCE(name, directive, update)                                                            \
  static void name(int n, const double *a, double m) {                                             \
    _Pragma(directive) for (int i = 0; i < n; i++) {                                               \
      double x = a[i];                                                                             \
      update;                                                                                      \
    }                                                                                              \
    SHOW(isnan(m) ? 1e9 : m);                                                                      \
  }

REDUCE(passes_over, "acc kernels", m = x > m ? x : m)
REDUCE(skips, "acc kernels", m = fmin(m, x))
REDUCE(forgets, "acc kernels", m = MAX(MAX(m, x), -x / 2))
REDUCE(keeps, "acc parallel loop reduction(max : m)", if (x > m || isnan(x)) m = x)
REDUCE(forgets_weakly, "acc parallel loop reduction(min : m)", if (!(m <= x)) m = x)

static void rows(int n, const double *a, double *b, double m) {
  double tops[ROWS] = {0};
#pragma acc parallel loop reduction(max : m) copyin(a [0:COUNT]) copy(b [0:COUNT])
  for (int i = 0; i < n / COLUMNS; i++) {
    double top = 0;
#pragma acc loop reduction(max : m, top)
    for (int j = 0; j < COLUMNS; j++) {
      double x = a[i * COLUMNS + j];
      b[i * COLUMNS + j] = x / 2;
      m = MAX(m, x);
      top = MAX(top, x);
    }
    tops[i] = top;
  }
  SHOW(isnan(m) ? 1e9 : m);
  for (int i = 0; i < ROWS; i += 7)
    SHOW(isnan(tops[i]) ? 1e9 : tops[i]);
}

static void in_array(int n, const double *a, double m) {
  double tops[2] = {m, m};
#pragma acc parallel loop reduction(max : tops)
  for (int i = 0; i < n; i++)
    tops[i % 2] = fmax(tops[i % 2], a[i]);
  SHOW(isnan(tops[0]) ? 1e9 : tops[0]);
}

int main(void) {
  static double a[COUNT], b[COUNT];
  static const int nans[][2] = {{0, 0}, {0, 1}, {COUNT - 1, COUNT}, {42200, 42203}, {0, COUNT}};
  for (size_t test = 0; test < sizeof nans / sizeof *nans; test++) {
    FILL(i, COUNT, a, (i % 2 ? 1.0 : -1.0) * (COUNT - i + random_below(9)));
    for (int i = nans[test][0]; i < nans[test][1]; i++)
      a[i] = NAN;
    for (int start = 0; start < 3; start++) {
      int n = start == 2 ? 0 : COUNT;
      double m = start ? NAN : 0.5;
      passes_over(n, a, m);
      skips(n, a, m);
      forgets(n, a, m);
      keeps(n, a, m);
      forgets_weakly(n, a, m);
      rows(n, a, b, m);
      in_array(n, a, m);
    }
  }
}
