/* Aggregates and complex values are passed to routines and returned by value. */
/* { dg-oracle } */
/* { dg-fallback opencl } */
/* { dg-options -w } */
#include "check.h"
#include <complex.h>
#include <string.h>

enum { N = 150 };
static long out[N][2];

struct box {
  short items[5];
  double weight;
};

/* Recursion keeps these from being inlined. */
static struct box turned(struct box box, int turns, double complex *total, double complex z) {
  if (!turns)
    return box;
  short first = box.items[0];
  memmove(box.items, box.items + 1, 4 * sizeof(short));
  box.items[4] = first;
  *total += z;
  box = turned(box, turns - 1, total, z * I);
  box.weight += first;
  return box;
}

static float complex spiral(int turns, signed char scale) {
  int *own = &turns;
  return turns ? spiral(*own - 1, scale) * CMPLXF(0, scale) + 1 : 1;
}

int main(void) {
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    struct box box = {{i, 2, 3}, 0.5}, none = {0};
    double complex total = 0;
    struct box result = turned(i % 4 ? box : none, i % 7, &total, 1 + 2 * I);
    out[i][0] = result.items[i % 5] + 10 * result.weight + 1000 * box.items[0];
    out[i][1] = creal(total) + 100 * cimag(total) + 10000 * cimagf(spiral(i % 5, -2));
  }
  SHOW_ALL(long, out);
}
