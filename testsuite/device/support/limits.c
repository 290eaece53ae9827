/* A region that needs a heap, a deep stack and a buffer for printf.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include <stdio.h>
#include <stdlib.h>

#pragma acc routine seq
static long fibonacci(int n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

int main(void) {
#pragma acc parallel loop
  for (int i = 0; i < 20; i++) {
    long *volatile cell = malloc(sizeof *cell);
    *cell = fibonacci(i);
    printf("%ld\n", *cell);
    free(cell);
  }
}
