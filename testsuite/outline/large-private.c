/* Private copies that are larger than the stack. */
/* { dg-devices host multicore emulator } */
/* { dg-options "-w" } */
/* { dg-also-on host } */
/* { dg-languages c c++ } */
#include "check.h"

enum { N = 1 << 22, ROWS = 4 };
static double scratch[N];

static void run(int n, double *start, int offload) {
  double out[ROWS];
#pragma acc parallel loop gang private(scratch) copyout(out) if (offload)
  for (int i = 0; i < ROWS; i++) {
    for (int j = 0; j < N; j++)
      scratch[j] = i + j;
    if (i == 1) {
      out[i] = -1;
      continue;
    }
    out[i] = scratch[N - 1 - i] + scratch[i];
  }
  CHECK_EACH(i, ROWS, out, i == 1 ? -1 : N - 1 + 2 * i);
  CHECK_EQUAL(scratch[N - 1], 0);

#pragma acc parallel num_gangs(1) firstprivate(start[0:n]) copyout(out) if (offload)
  {
    start[n - 1] += 2;
    for (int i = 0; i < ROWS; i++)
      out[i] = start[n - 1 - i];
  }
  CHECK_EACH(i, ROWS, out, n - 1 - i + (i ? 0 : 2));
  CHECK_EQUAL(start[n - 1], n - 1);
}

int main(void) {
  double *start = (double *)malloc(N * sizeof *start);
  FILL(i, N, start, i);
  run(N, start, 1);
  run(N, start, 0);
  run(10, start, 1);
  free(start);
}
