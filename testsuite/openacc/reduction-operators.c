/* Each operator on several types, over no, one and many iterations, from a starting value. */
/* { dg-oracle } */
/* { dg-oclgrind } */
#include "check.h"

enum { MOST = 70001 };
static int data[MOST];

#define INTEGERS(name, type)                                                                       \
  static void name(int n) {                                                                        \
    type sum = 3, product = 3, high = -100, low = 100, all = -2, any = 64, parity = 9;             \
    type every = 1, some = 0;                                                                      \
    _Pragma("acc parallel loop reduction(+:sum) reduction(*:product) reduction(max:high) \
             reduction(min:low) reduction(&:all) reduction(|:any) reduction(^:parity) \
             reduction(&&:every) reduction(||:some)") for (int i = 0; i < n; i++) {                \
      type value = data[i];                                                                        \
      sum += value;                                                                                \
      product *= i % 30000 == 0 ? 3 : 1;                                                           \
      high = (type)(-1 - value) > high ? (type)(-1 - value) : high;                                \
      low = value < low ? value : low;                                                             \
      all &= value | 0x70;                                                                         \
      any |= value & 5;                                                                            \
      parity ^= value;                                                                             \
      every = every && i != 500;                                                                   \
      some = some || i == 500;                                                                     \
    }                                                                                              \
    type results[] = {sum, product, high, low, all, any, parity, every, some};                     \
    SHOW_ALL(type, results);                                                                       \
  }

#define FLOATS(name, type)                                                                         \
  static void name(int n) {                                                                        \
    type sum = 0.5, product = 3, high = -1e30, low = 1e30;                                         \
    _Pragma("acc parallel loop reduction(+:sum) reduction(*:product) reduction(max:high) \
             reduction(min:low)") for (int i = 0; i < n; i++) {                                    \
      sum -= data[i];                                                                              \
      product *= i % 3000 == 0 ? 0.5 : 1;                                                          \
      high = fmax(high, -1e20 * (data[i] + 1));                                                    \
      if (data[i] + 2 < low)                                                                       \
        low = data[i] + 2;                                                                         \
    }                                                                                              \
    type results[] = {sum, product, high, low};                                                    \
    SHOW_ALL(type, results);                                                                       \
  }

INTEGERS(bytes, unsigned char)
INTEGERS(shorts, short)
INTEGERS(ints, int)
INTEGERS(longs, unsigned long)
FLOATS(floats, float)
FLOATS(doubles, double)

int main(void) {
  const int sizes[] = {0, 1, 33, problem_size(MOST, 601)};
  FILL_ALL(int, data, 1 + random_below(60));
  for (size_t s = 0; s < COUNT(sizes); s++) {
    bytes(sizes[s]);
    shorts(sizes[s]);
    ints(sizes[s]);
    longs(sizes[s]);
    floats(sizes[s]);
    doubles(sizes[s]);
  }
}
