/* A region with more arguments than an OpenCL kernel can take directly.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "check.h"

#define FIVE(each, name) each(name##0) each(name##1) each(name##2) each(name##3) each(name##4)
#define TWENTY_FIVE(each, name)                                                                    \
  FIVE(each, name##0)                                                                              \
  FIVE(each, name##1) FIVE(each, name##2) FIVE(each, name##3) FIVE(each, name##4)
#define ALL(each)                                                                                  \
  TWENTY_FIVE(each, a)                                                                             \
  TWENTY_FIVE(each, b)                                                                             \
  TWENTY_FIVE(each, c) TWENTY_FIVE(each, d) TWENTY_FIVE(each, e) TWENTY_FIVE(each, f)
#define DECLARE(name) unsigned name = random_bits();
#define MIX(name) mixed = mixed * 31 + name;

enum { N = 300 };

int main(void) {
  static unsigned in[N], out[N], expected[N];
  FILL(i, N, in, random_bits());
  for (int round = 0; round < 3; round++) {
    ALL(DECLARE)
    signed char narrow = (signed char)(-3 - round);
    float real = 2.0f * (float)round;
#pragma acc parallel loop copyin(in[100 : 200]) copyout(out[100 : 200])
    for (int i = 100; i < N; i++) {
      unsigned mixed = in[i];
      ALL(MIX)
      out[i] = mixed + (unsigned)(narrow * i) + (unsigned)(real * (float)i);
    }
    for (int i = 100; i < N; i++) {
      unsigned mixed = in[i];
      ALL(MIX)
      expected[i] = mixed + (unsigned)(narrow * i) + (unsigned)(real * (float)i);
    }
    CHECK_ARRAYS(out, expected, N);
  }
}
