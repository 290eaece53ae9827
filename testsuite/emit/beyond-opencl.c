/* What CUDA has and OpenCL C lacks runs on the one and falls back from the other.
   { dg-fallback opencl } */
#include "check.h"

enum { N = 300 };

#pragma acc routine seq
static int paths(int a, int b) {
  return a && b ? paths(a - 1, b) + 2 * paths(a, b - 1) : 1; /* { dg-warning "OpenCL.*recursive" } */
}

#pragma acc routine seq
static int reversed(int length) {
  int squares[length]; /* { dg-warning "OpenCL.*not a constant" } */
  for (int i = 0; i < length; i++)
    squares[i] = i * i;
  int sum = 0;
  for (int i = 0; i < length; i++)
    sum += i * squares[length - 1 - i];
  return sum;
}

#pragma acc routine seq
static int on_heap(int length) {
  int *cells = calloc(length, sizeof *cells); /* { dg-warning "OpenCL.*calloc" } */
  for (int i = 1; i < length; i++)
    cells[i] = cells[i / 2] + i;
  int last = cells[length - 1];
  free(cells);
  return last;
}

#pragma acc routine seq
static long high_half(long a) {
  return (long)((__int128)a * INT64_MAX / 3 >> 60); /* { dg-warning "OpenCL.*128-bit" } */
}

int main(void) {
  static long got[N];
#pragma acc parallel loop copyout(got)
  for (int i = 0; i < N; i++)
    got[i] = paths(i % 5, i % 7);
  CHECK_EACH(i, N, got, paths(i % 5, i % 7));
#pragma acc parallel loop copyout(got)
  for (int i = 0; i < N; i++)
    got[i] = reversed(1 + i % 20);
  CHECK_EACH(i, N, got, reversed(1 + i % 20));
#pragma acc parallel loop copyout(got)
  for (int i = 0; i < N; i++)
    got[i] = on_heap(1 + i % 20);
  CHECK_EACH(i, N, got, on_heap(1 + i % 20));
#pragma acc parallel loop copyout(got)
  for (int i = 0; i < N; i++)
    got[i] = high_half(i - 100);
  CHECK_EACH(i, N, got, high_half(i - 100));
  return 0;
}
