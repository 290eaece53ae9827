/* Routines of another file, with their own globals; a result may go unused.
   { dg-additional-sources support/exported.c } */
#include "check.h"

enum { N = 200 };

#pragma acc routine seq
double shifted(const double *from, int index);
#pragma acc routine seq
int *mark(int *at);

int main(void) {
  double in[N], out[N];
  int marks[2 * N] = {0};
  FILL(i, N, in, i / 2.0);
#pragma acc parallel loop copyin(in) copyout(out) copy(marks)
  for (int i = 0; i < N; i++) {
    out[i] = shifted(in, i);
    mark(mark(marks + 2 * i));
  }
  CHECK_EACH(i, N, out, in[i] + 7);
  CHECK_EACH(i, 2 * N, marks, 1);
  return 0;
}
