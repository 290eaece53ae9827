/* The check of the length in `new T[n]` does not keep a region off the device.
   { dg-fallback opencl } */
#include "check.h"

enum { N = 200 };

int main() {
  long sums[N];
#pragma acc parallel loop copyout(sums)
  for (int i = 0; i < N; i++) {
    int length = i - i / 2 + 1;
    long *terms = new long[length]; /* { dg-warning "OpenCL.*malloc" } */
    for (int k = 0; k < length; k++)
      terms[k] = k + i;
    sums[i] = terms[i % length] + terms[0];
    delete[] terms;
  }
  CHECK_EACH(i, N, sums, i % (i - i / 2 + 1) + 2 * i);
}
