/* Atomics on values that no instruction covers. */
/* { dg-devices host multicore emulator } */
/* { dg-options "-w" } */
#include "check.h"

#include <complex.h>

enum { N = 20001 };

int main(void) {
  long double sum = 0, copy = 0;
  double complex turned = 1;
  __int128 big = 0;
  struct __attribute__((packed)) {
    char pad;
    int count;
  } packed = {0, 0};
#pragma acc parallel loop copy(copy)
  for (int i = 0; i < N; i++) {
#pragma acc atomic
    sum += 0.5L;
#pragma acc atomic
    turned *= I;
#pragma acc atomic
    big += (__int128)1 << 63;
#pragma acc atomic
    packed.count++;
#pragma acc atomic write
    copy = 2.5L;
  }
  CHECK(sum == N / 2.0L && turned == I && big == (__int128)N << 63);
  CHECK(packed.count == N && copy == 2.5L);
}
