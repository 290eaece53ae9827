/* Ordinary code, with pragmas and attributes that are not offramp's. */
#include <math.h>
#include <stdio.h>

#define UNROLLED _Pragma("GCC unroll 2")

__attribute__((aligned(64))) static double table[64];

__attribute__((noinline)) static double norm(int n, const double *values) {
  double sum = 0;
#pragma omp simd reduction(+:sum)
  for (int i = 0; i < n; i++)
    sum += values[i] * values[i];
  return sqrt(sum);
}

int main(int argc, char **argv) {
  int count = argc;
  UNROLLED for (int i = 0; i < 64; i++) table[i] = i * count;
#pragma omp parallel for
  for (int i = 0; i < 64; i++)
    table[i] += argv[0][0];
  printf("%f\n", norm(64, table));
  return 0;
}
