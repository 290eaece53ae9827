/* Pointers without `restrict` give the serial answer however they overlap, present or not. */
/* { dg-oracle } */
#include "check.h"

enum { N = 20011 };
static unsigned pool[3 * N];

static void add(int n, const unsigned *a, const unsigned *b, unsigned *c) {
  /* { dg-info " @LINE+2@, Loop is parallelizable" } */
#pragma acc kernels
  for (int i = 0; i < n; i++)
    c[i] = a[i] + b[i];
}

/* The sum and the factor may lie inside the array. */
static void scale_and_sum(int n, unsigned *values, const unsigned *factor, unsigned *sum) {
#pragma acc kernels
  for (int i = 0; i < n; i++) {
    values[i] *= *factor;
    *sum += values[i];
  }
}

static void widen(int n, const unsigned char *bytes, unsigned *words) {
#pragma acc kernels
  for (int i = 0; i < n; i++)
    words[i] = bytes[i] + 1;
}

static void transpose(int n, const unsigned *from, unsigned *to) {
#pragma acc kernels
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      to[j * n + i] = from[i * n + j];
}

static void all_overlaps(void) {
  add(N, pool, pool + N, pool + 2 * N);
  add(N, pool, pool, pool);
  add(N, pool, pool + 2 * N, pool + 1);
  add(N, pool + 1, pool + 2 * N, pool);
  add(N, pool, pool + 100, pool + N - 1);
  scale_and_sum(N, pool, pool + N, pool + N + 1);
  scale_and_sum(N, pool + N, pool + N + N / 2, pool + N + N / 3);
  widen(N, (unsigned char *)pool, pool + N);
  widen(N, (unsigned char *)(pool + 2 * N), pool + 2 * N);
  transpose(140, pool, pool + N);
  transpose(140, pool, pool);
}

int main(void) {
  FILL_ALL(unsigned, pool, random_bits() | 1);
  all_overlaps();
  SHOW_ALL(unsigned, pool);

  FILL_ALL(unsigned, pool, random_bits() | 1);
#pragma acc data copy(pool)
  all_overlaps();
  SHOW_ALL(unsigned, pool);
}
