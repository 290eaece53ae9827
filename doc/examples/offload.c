/* Sums the squares of an array in chunks, sending the next while the device works on the last. */
#include <stdio.h>
#include <stdlib.h>

#define ALLOC alloc_if(1) free_if(0)
#define REUSE alloc_if(0) free_if(0)
#define FREE alloc_if(0) free_if(1)

enum { CHUNK = 100000, CHUNKS = 8 };

__attribute__((target(mic))) static double squares(const float *x, int n) {
  double sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < n; i++)
    sum += x[i] * x[i];
  return sum;
}

int main(void) {
  float *x = malloc(sizeof *x * CHUNKS * CHUNK);
  double sum = 0;
  for (int i = 0; i < CHUNKS * CHUNK; i++)
    x[i] = (float)(i % 4);

#pragma offload_transfer target(mic:0) nocopy(x : length(CHUNKS * CHUNK) ALLOC)
#pragma offload_transfer target(mic:0) in(x[0:CHUNK] : REUSE) signal(x)
  for (int at = 0; at < CHUNKS * CHUNK; at += CHUNK) {
    int next = at + CHUNK;
#pragma offload_transfer target(mic:0) if(next < CHUNKS * CHUNK) in(x[next:CHUNK] : REUSE) signal(x + next)
#pragma offload target(mic:0) wait(x + at) nocopy(x)
    sum += squares(x + at, CHUNK);
  }
#pragma offload_transfer target(mic:0) nocopy(x : FREE)

  printf("%.0f\n", sum);
  free(x);
  return 0;
}
