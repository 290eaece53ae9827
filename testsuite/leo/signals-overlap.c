/* `signal` returns at once, and `wait` waits for its own tags alone.
   SPDX-License-Identifier: MIT */
/* { dg-devices emulator } */
/* { dg-any-warning "rules out" } */
#include "check.h"
#include <offload.h>
#include <unistd.h>

#define ALLOC alloc_if(1) free_if(0)
#define REUSE alloc_if(0) free_if(0)
#define FREE alloc_if(0) free_if(1)

enum { N = 1000 };
static int whole[2 * N], spare[N];

/* The region cannot end until the host lets it, so a needless wait would hang. */
static void overlap(int *p, int *q) {
  int gate[2], done = 0, round = 1;
  CHECK(pipe(gate) == 0);
  FILL(i, N, q, i);
#pragma offload_transfer target(mic : 0) nocopy(p : length(2 * N) ALLOC)
#pragma offload target(mic : 0) signal(&done) in(gate)nocopy(p)
  {
    char byte;
    done = (int)read(gate[0], &byte, 1) + round;
    p[0] = 4;
  }
  round = 100;
#pragma offload_transfer target(mic : 0) in(q : length(N) ALLOC)signal(1)
#pragma offload_transfer target(mic : 0) in(q [0:N] : into(p [N:N]) REUSE)signal(q)
#pragma offload_wait target(mic : 0) wait(1, q)
  FILL(i, N, q, 0);
#pragma offload_transfer target(mic : 0) out(q : length(N) FREE)
  CHECK_EACH(i, N, q, i);
  CHECK(!_Offload_signaled(0, &done) && _Offload_signaled(0, q));

  CHECK(write(gate[1], "", 1) == 1);
#pragma offload_transfer target(mic : 0) wait(&done) out(p : length(2 * N) FREE) signal(&done)
  while (!_Offload_signaled(0, &done))
    usleep(100);
#pragma offload_wait target(mic : 0) wait(&done)
  CHECK(done == 2 && round == 100 && p[0] == 4 && p[N + 9] == 9);
}

int main(void) {
  overlap(whole, spare);
  return 0;
}
