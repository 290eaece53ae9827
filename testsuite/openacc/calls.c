/* Functions of the same file run on the device with no directive, inlined or not. */
/* { dg-oracle } */
/* { dg-option-sets -O0 "-O2 -fPIC" "-O3 -g" } */
#include "check.h"

enum { N = 307 };
static const int primes[] = {2, 3, 5, 7, 11};
static int bias = 1, out[N];

struct pair {
  int low;
  double high;
};

int defined_later(int x);

static inline int square(int x) {
  return x * x;
}

static int smallest_factor(int x) {
  for (size_t k = 0; k < COUNT(primes); k++)
    if (x % primes[k] == 0)
      return primes[k] + bias;
  return square(bias);
}

__attribute__((noinline)) static struct pair widen(struct pair p, int by) {
  p.low -= by;
  p.high += smallest_factor(by);
  return p;
}

/* Gets both a lane's own array and mapped data. */
__attribute__((noinline)) static void accumulate(const int *values, int count, int *sum) {
  for (int k = 0; k < count; k++)
    *sum += values[k];
}

static void run(void) {
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    struct pair p = widen((struct pair){i, 0.5}, i % 13);
    int local[] = {p.low, 2 * p.high, defined_later(i)}, sum = 0;
    accumulate(primes, i % 6, &sum);
    accumulate(local, 3, &out[i]);
    out[i] += sum;
  }
  SHOW_ALL(int, out);
}

int defined_later(int x) {
  return square(x) + smallest_factor(x);
}

int main(void) {
  run();
  bias = 10;
  run();
}
