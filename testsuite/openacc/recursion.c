/* Recursion, a function's static variable, malloc and assert in device code. */
/* { dg-oracle } */
/* { dg-devices shared emulator nvidia } */
/* { dg-options -w } */
#include "check.h"
#include <assert.h>

enum { N = 100 };

#pragma acc routine seq
static int fibonacci(int n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

#pragma acc routine seq
static int next_ticket(void) {
  static int tickets = 40;
  return tickets++;
}

int main(void) {
  int out[N];
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    int count = i % 7 + 1, *list = malloc(count * sizeof *list);
    assert(list);
    for (int k = 0; k < count; k++)
      list[k] = fibonacci(k + i % 9);
    out[i] = list[i / 7 % count];
    free(list);
  }
  SHOW_ALL(int, out);
  for (int round = 0; round < 3; round++) {
#pragma acc serial
    out[round] = next_ticket();
  }
  SHOW_ARRAY(int, out, 3);
}
