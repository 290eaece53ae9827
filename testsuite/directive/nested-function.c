/* Directives in a nested function of GNU C. */
/* { dg-launches 2 } */
#include "check.h"

int main(void) {
  int a[9] = {0}, n = 9;
  void add(int value) {
#pragma acc data copy(a[0:n])
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      a[i] += value * i;
  }
  add(1);
  add(2);
  CHECK_EACH(i, n, a, 3 * i);
  return 0;
}
