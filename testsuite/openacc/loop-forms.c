/* Each iteration of each shape of loop runs exactly once. */
/* { dg-oracle } */
/* { dg-languages c c++ } */
#include "check.h"
#include <limits.h>

enum { N = 1500 };
static int hits[N];

static void steps(int first, int last, int step) {
#pragma acc parallel loop
  for (int i = first; i <= last; i += step)
    hits[i] += 1;
#pragma acc parallel loop
  for (long i = last; i >= first; i -= step)
    hits[i] += 10;
#pragma acc parallel loop
  for (size_t i = first; (size_t)last > i; i = step + i)
    hits[i] += 100;
#pragma acc kernels loop independent
  for (unsigned i = last; i > (unsigned)first; --i)
    hits[i] += 1000;
  SHOW_ALL(int, hits);
}

static void counter_types(int n) {
#pragma acc parallel loop
  for (signed char c = -100; c < 127; c++)
    hits[c + 100] += c;
#pragma acc parallel loop
  for (int i = INT_MAX - n; i < INT_MAX; i++)
    hits[INT_MAX - i] += 1;
#pragma acc parallel loop
  for (int i = -2000000000; i < 2000000000; i += 100000000)
    hits[i / 100000000 + 20] += 1;
#pragma acc parallel loop
  for (long i = 1L << 40; i != (1L << 40) + n; i++)
    hits[i & 0xffff] += 2;
  int *start = hits;
#pragma acc parallel loop copy(start[0:n])
  for (int *p = start; p < start + n; p += 2)
    *p += p - start;
  SHOW_ALL(int, hits);
}

static void collapsed(int a, int b, int c) {
  int i, j, k;
#pragma acc parallel loop collapse(3)
  for (i = 0; i < a; i++)
    for (j = b - 1; j >= 0; j--)
      for (k = 0; k < c; k += 2)
        hits[(i * b + j) * c + k] += i + 2 * j + 3 * k;
#pragma acc parallel loop gang collapse(2)
  for (i = 0; i < a; i++) {
    for (j = 0; j < b; j++) {
      if (i == j)
        continue;
#pragma acc loop vector
      for (k = 0; k < c; k++)
        hits[(i * b + j) * c + k] += 1;
    }
  }
  SHOW_ALL(int, hits);
}

static void ragged(int n) {
  int starts[n + 1];
  starts[0] = 0;
  for (int row = 0; row < n; row++)
    starts[row + 1] = starts[row] + random_below(3) * random_below(25);
#pragma acc parallel loop
  for (int row = 0; row < n; row++)
#pragma acc loop
    for (int at = starts[row]; at < starts[row + 1]; at++)
      hits[at] += row;
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
#pragma acc loop
    for (int j = i; j < n; j++)
      hits[i * n + j] += j;
  SHOW_ALL(int, hits);
}

static void in_order(int n) {
#pragma acc parallel loop seq
  for (int i = 1; i < n; i *= 2)
    hits[i] = hits[i / 2] + 1;
#pragma acc serial loop
  for (int i = 1; i < n; i++)
    hits[i] = (hits[i] + hits[i - 1]) % 1000;
#pragma acc parallel loop gang vector
  for (int column = 0; column < 50; column++)
#pragma acc loop seq
    for (int row = 1; row < n / 50; row++)
      hits[row * 50 + column] += hits[(row - 1) * 50 + column];
  SHOW_ALL(int, hits);
}

int main(void) {
  steps(0, N - 1, 1);
  steps(3, 1409, 7);
  steps(5, 5, 1000);
  steps(9, 2, 1);
  counter_types(1021);
  collapsed(5, 7, 41);
  collapsed(1, 1, 1);
  collapsed(4, 0, 9);
  collapsed(-2, -3, 4);
  ragged(31);
  in_order(N);
}
