/* Ten small regions in a row, in the way that its argument names.
   SPDX-License-Identifier: MIT */
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
  static float values[64];
  float *x = values;
  const int prints = strcmp(argv[argc - 1], "prints") == 0;
#pragma offload_transfer target(mic) in(x : length(64) free_if(0))
  fputs("start\n", stderr);
  for (int round = 0; round < 10; round++) {
#pragma offload target(mic) nocopy(x)
#pragma omp parallel for
    for (int i = 0; i < 64; i++)
      x[i] += (float)round;
    if (prints)
      fputs("round\n", stderr);
  }
  return 0;
}
