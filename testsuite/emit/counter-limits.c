/* A lane's stride does not carry its counter past the type's maximum. */
#include "check.h"
#include <limits.h>

enum { N = 3000 };

#define TEST(T, from)                                                                              \
  do {                                                                                             \
    static int visits[N];                                                                          \
    volatile T opaque = from;                                                                      \
    T first = opaque, end = first + N;                                                             \
    _Pragma("acc parallel loop copy(visits)") for (T i = first; i < end; i++) visits[i - first]++; \
    CHECK_EACH(i, N, visits, 1);                                                                   \
  } while (0)

int main(void) {
  TEST(int, INT_MAX - N);
  TEST(int, INT_MIN);
  TEST(long, LONG_MAX - N);
  TEST(long, LONG_MIN);
  return 0;
}
