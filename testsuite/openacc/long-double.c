/* No GPU has long double, so the region says so and runs on host threads, on the device's data. */
/* { dg-oracle } */
/* { dg-fallback gpu } */
#include "check.h"

enum { N = 1000 };

int main(void) {
  long double sum = 1;
  int counts[N];
#pragma acc data copyout(counts)
  {
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      counts[i] = i;
    /* On one line, since targets first meet the type in different places. */
    _Pragma("acc parallel loop reduction(+:sum)") for (int i = 0; i < N; i++) sum += counts[i]++ * 0x1p-62L; /* { dg-warning "long double" } */
  }
  SHOW(sum);
  SHOW_ALL(int, counts);
}
