/* A region falls back if it calls a routine of another file that the device cannot run.
   { dg-additional-sources support/exported.c }
   { dg-fallback gpu } */
#include "check.h"

enum { N = 20 };

#pragma acc routine seq
double precise_third(double x);

int main(void) {
  double out[N];
#pragma acc parallel loop copyout(out)
  for (int i = 0; i < N; i++)
    out[i] = precise_third(i % 2);
  CHECK_EACH(i, N, out, precise_third(i % 2));
  return 0;
}
