/* Each point of a grid runs its own data-dependent loop in a private struct.  The scalars
   declared outside the region are written before they are read in every iteration, so
   they need no clause, as with nvc.  Both totals equal the serial ones on every run. */
#include <stdio.h>

enum { SIDE = 160, LIMIT = 90, ONE = 4096 };
struct pair {
  int re, im;
};

static void survey(int offload, int *escaped_out, long *steps_out) {
  struct pair z;
  int escaped = 0, step, next;
  long steps = 0;

#pragma acc parallel loop private(z) reduction(+:escaped, steps) if (offload)
  for (int row = 0; row < SIDE; row++) {
#pragma acc loop private(z) reduction(+:escaped, steps)
    for (int col = 0; col < SIDE; col++) {
      struct pair c = {3 * ONE * col / SIDE - 2 * ONE, 2 * ONE * row / SIDE - ONE};
      z = c;
      for (step = 0; step < LIMIT; step++) {
        if (z.re * z.re + z.im * z.im > 4 * ONE * ONE) {
          escaped++;
          break;
        }
        next = (z.re * z.re - z.im * z.im) / ONE + c.re;
        z.im = 2 * z.re * z.im / ONE + c.im;
        z.re = next;
      }
      steps += step;
    }
  }
  *escaped_out = escaped;
  *steps_out = steps;
}

int main(void) {
  int bad = 0;
  for (int run = 0; run < 4; run++) {
    int escaped;
    long steps;
    survey(run != 0, &escaped, &steps);
    if (escaped != 18940 || steps != 694973) {
      printf("run %d: %d points escaped in %ld steps\n", run, escaped, steps);
      bad++;
    }
  }
  puts(bad ? "wrong" : "ok");
  return bad != 0;
}
/* { dg-stdout "^ok$" } */
/* { dg-also-on host } */
