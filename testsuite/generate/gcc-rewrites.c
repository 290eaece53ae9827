/* Host code gets options that the user did not ask for, which must not change its results. */
/* { dg-devices multicore } */
/* { dg-option-sets -O1 } */
/* { dg-oracle } */
#include "check.h"

enum { N = 29, M = 48 };

/* A whole number has no sign when it is zero. */
static void there_and_back(void) {
  double in[M], out[M];
  FILL(i, M, in, (double)(i - 9) / 16);
#pragma acc parallel loop
  for (int i = 0; i < M; i++)
    out[i] = (double)(long)in[i];
  SHOW_ALL(double, out);
}

__attribute__((noipa)) static void read_then_clear(int n, int m, _Complex double *squares,
                                                   const _Complex double *roots,
                                                   unsigned short *last, signed char *grid) {
#pragma acc serial
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      squares[i * m + j] = roots[i * m + j] * roots[i * m + j];
      for (int k = 2; k > -1; k -= 2)
        last[i * 3 + k] = grid[(i + k) * (m + 1) + j];
      grid[i * (m + 1) + j] = 0;
    }
}

int main(void) {
  static _Complex double squares[N * M], roots[N * M];
  static unsigned short last[N * 3];
  static signed char grid[(N + 2) * (M + 1)];
  there_and_back();
  FILL_ALL(signed char, grid, 1 + random_below(9));
  read_then_clear(N, M, squares, roots, last, grid);
  SHOW_ALL(unsigned short, last);
}
