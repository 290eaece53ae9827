/* `swapin` may name an array that is read in a loop with no counter. */
/* { dg-option-sets -O1 } */
/* { dg-devices emulator } */
/* { dg-oracle } */
#include "check.h"

enum { N = 40 };
static int next[N][N], steps[N];

int main(void) {
  FILL_ALL(int, next, random_below(N));
#pragma acc parallel loop swapin(next(dimension order:1, 2)) copyout(steps)
  for (int i = 0; i < N; i++) {
    int at = i;
    while (at < 100)
      at += at % 3 ? next[2][i] + 1 : 1;
    steps[i] = at;
  }
  SHOW_ALL(int, steps);
}
