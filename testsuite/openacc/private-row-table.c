/* A `private` table of rows that the region changes.  OpenCL cannot store such addresses. */
/* { dg-fallback opencl } */
#include "check.h"

enum { N = 20000 };

static void exchange(int **rows, int a, int b) {
  int *kept = rows[a];
  rows[a] = rows[b];
  rows[b] = kept;
}

int main(void) {
  static int results[N];
  int **rows = NULL;
#pragma acc parallel private(rows[0:3][0:2]) /* { dg-warning "on OpenCL devices" } */
#pragma acc loop
  for (int i = 0; i < N; i++) {
    for (int r = 0; r < 3; r++)
      rows[r][1] = i * 10 + r;
    exchange(rows, 0, i % 3);
    results[i] = rows[0][1];
  }
  CHECK_EACH(i, N, results, i * 10 + i % 3);
  return 0;
}
