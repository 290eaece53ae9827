/* Every kind of jump that C has works inside a parallel loop. */
/* { dg-oracle } */
/* { dg-option-sets -O0 -Og -O2 -Os } */
#include "check.h"

enum { N = 523 };
static int out[N];

static void switches(void) {
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    int value = i;
    switch (i % 23) {
    case 0:
      value += 5; /* fall through */
    case 1:
      value *= 2;
      break;
    default:
      value = -value; /* fall through */
    case 7 ... 9:
      value -= 3;
      break;
    case 20:
      continue;
    }
    /* GCC turns this one into a table. */
    switch (i % 7) {
    case 0:
      value += 11;
      break;
    case 1:
      value += 17;
      break;
    case 2:
      value += 4;
      break;
    case 3:
      value += 90;
      break;
    case 4:
      value += 23;
      break;
    case 5:
      value += 8;
      break;
    }
    out[i] = value;
  }
  SHOW_ALL(int, out);
}

static void jumps_out_of_loops(void) {
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    int x, y = 0;
    for (x = 1; x < 20; x++) {
      if (x % 5 == 0)
        continue;
      for (y = x;; y++) {
        if (x * x + y * y == i)
          goto found;
        if (y > 20)
          break;
      }
    }
    out[i] = -1;
    continue;
  found:
    out[i] = 100 * x + y;
  }
  SHOW_ALL(int, out);
}

static void jumps_into_loops(void) {
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    unsigned value = i, left = i % 11;
    if (i % 2)
      goto middle;
  again:
    value = value * 3 + 1;
  middle:
    value ^= value >> 3;
    if (left-- > 0)
      goto again;

    int rounds = (i + 3) / 4 % 5 + 1;
    switch (i % 3) {
    case 0:
      do {
        value += 7; /* fall through */
      case 2:
        value *= 5; /* fall through */
      case 1:
        value ^= 9;
      } while (--rounds > 0);
    }
    out[i] = value % 100000;
  }
  SHOW_ALL(int, out);
}

static void values_that_swap(void) {
#pragma acc kernels
  for (int i = 0; i < N; i++) {
    int a = i + 1, b = 360, steps = 0;
    while (b != 0 && (steps++ < 5 || a % 2)) {
      int rest = a % b;
      a = b;
      b = rest;
    }
    int p = 1, q = 2;
    for (int k = 0; k < i % 6; k++) {
      int kept = p;
      p = q;
      q = kept;
    }
    out[i] = a * 1000 + steps * 10 + p;
  }
  SHOW_ALL(int, out);
}

int main(void) {
  switches();
  jumps_out_of_loops();
  jumps_into_loops();
  values_that_swap();
}
