/* Private arrays on host threads: in vector loops, too large for a stack, and of changing size.
   SPDX-License-Identifier: GPL-3.0-or-later */
/* { dg-devices multicore emulator } */
/* { dg-env OMP_STACKSIZE=1M } */
#include "check.h"

enum { N = 4000, HUGE_COUNT = 1 << 19 };

static void in_vector_loop(void) {
  static int key[N], out[N];
  FILL(i, N, key, random_below(4));
#pragma acc parallel loop gang vector
  for (int i = 0; i < N; i++) {
    int slots[4];
    for (int k = 0; k < 4; k++)
      slots[k] = i + k;
    out[i] = slots[key[i]];
  }
  CHECK_EACH(i, N, out, i + key[i]);
}

static void larger_than_a_thread_stack(void) {
  long out[4];
#pragma acc parallel loop gang
  for (int i = 0; i < 4; i++) {
    int work[HUGE_COUNT];
    for (int k = 0; k < HUGE_COUNT; k += 1024)
      work[k] = i;
    out[i] = 0;
    for (int k = 0; k < HUGE_COUNT; k += 1024)
      out[i] += work[k];
  }
  CHECK_EACH(i, 4, out, i * (HUGE_COUNT / 1024));
}

static void of_changing_size(void) {
  static int out[N];
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    int count = 1 + i * 7 % 300, row[count]; /* { dg-warning "not a constant" } */
    for (int k = 0; k < count; k++)
      row[k] = i + k;
    out[i] = -1;
    if (i % 5 == 0)
      continue;
    out[i] = row[i % count];
  }
  CHECK_EACH(i, N, out, i % 5 ? i + i % (1 + i * 7 % 300) : -1);
}

int main(void) {
  in_vector_loop();
  larger_than_a_thread_stack();
  of_changing_size();
}
