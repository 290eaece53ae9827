/* Reductions take one launch.  OpenCL takes two, since its groups cannot see each other's stores. */
/* { dg-devices shared emulator nvidia } */
/* { dg-launches 1 } */
#include "check.h"

int main(void) {
  long n = 1000003, sum = 0, high = 0;
#pragma acc parallel loop reduction(+:sum) reduction(max:high)
  for (long i = 0; i < n; i++) {
    sum += i;
    high = i % 1000 > high ? i % 1000 : high;
  }
  CHECK_EQUAL(sum, n * (n - 1) / 2);
  CHECK_EQUAL(high, 999);
}
