/* Heat spreads across a plate from one hot edge.  `./bootstrap demo` runs this.
   SPDX-License-Identifier: MIT */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* Takes one step from OLD to NEXT and returns the largest change. */
static double relax(int n, const double *old, double *next) {
  double change = 0;
#pragma acc kernels
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++) {
      int at = i * n + j;
      next[at] = (old[at - n] + old[at + n] + old[at - 1] + old[at + 1]) / 4;
      change = fmax(change, fabs(next[at] - old[at]));
    }
  return change;
}

static double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec + now.tv_nsec * 1e-9;
}

int main(void) {
  int n = 1024, steps = 0;
  double *plate = calloc(n * n, sizeof *plate), *spare = calloc(n * n, sizeof *spare);
  if (!plate || !spare)
    return EXIT_FAILURE;
  for (int j = 0; j < n; j++)
    plate[j] = spare[j] = 100;

  double start = seconds();
#pragma acc data copy(plate[0:n * n]) copyin(spare[0:n * n])
  do {
    relax(n, plate, spare);
    steps += 2;
  } while (relax(n, spare, plate) > 0.05);

  printf("after %d steps, 10 cells in: %.6f degrees (%.2f s)\n", steps, plate[10 * n + n / 2],
         seconds() - start);
  free(plate);
  free(spare);
}
