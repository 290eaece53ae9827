/* Inlining stops before a region grows exponentially. */
/* { dg-option-sets -O0 } */
/* { dg-devices emulator } */
#include "check.h"

enum { N = 300 };

static int leaf(int x) {
  return x + 1;
}

/* Inlined in full, these would make a million calls. */
#define TWICE(name, inner)                                                                         \
  static int name(int x) {                                                                         \
    return x & 1 ? inner(x >> 1) + 1 : inner(x >> 1) * 2 % 7;                                      \
  }
#define FOUR_LEVELS(name, inner)                                                                   \
  TWICE(name##a, inner) TWICE(name##b, name##a) TWICE(name##c, name##b) TWICE(name, name##c)
FOUR_LEVELS(depth4, leaf)
FOUR_LEVELS(depth8, depth4)
FOUR_LEVELS(depth12, depth8)
FOUR_LEVELS(depth16, depth12)
FOUR_LEVELS(depth20, depth16)

int main(void) {
  int deep[N];
#pragma acc parallel loop copyout(deep)
  for (int i = 0; i < N; i++)
    deep[i] = depth20(i * 3001);
  CHECK_EACH(i, N, deep, depth20(i * 3001));
}
