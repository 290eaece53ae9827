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
    int at = 0;
    while (at < N && next[at][i] % 7)
      at += 1 + next[at][i] % 3;
    steps[i] = at;
  }
  SHOW_ALL(int, steps);
}
