// Both sides of a call between files agree on how each kind of argument and result is passed.
/* { dg-additional-sources support/other-file.cc } */
/* { dg-fallback opencl } */
/* { dg-options -w } */
#include "support/other-file.h"
#include "check.h"

enum { N = 100 };

static double combined(int i) {
  span first(i, 2 * i);
  span second = widened(first, -3, i % 2);
  __complex__ float by = {1, 4};
  triple turned = reversed({{char(i), 1, 2}}, by);
  return second.low + 10 * second.high + second.weight + 1000 * turned.items[i % 3];
}

int main() {
  double out[N];
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    out[i] = combined(i);
  CHECK_EACH(i, N, out, combined(i));
}
