/* A program's first regions get the stacks that OMP_STACKSIZE asks for, as its later ones do.
   SPDX-License-Identifier: GPL-3.0-or-later */
/* { dg-devices default } */
/* { dg-option-sets {-O2 -pthread -fplugin-arg-offramp-gpu=none} } */
/* { dg-any-warning "is recursive" } */
/* { dg-env OMP_STACKSIZE=64M ACC_NUM_CORES=2 } */
#include "check.h"
#include <pthread.h>

/* So much work gets its threads however busy the machine is. */
enum { N = 1 << 12, TURNS = 1 << 15, DEPTH = 20000, STACK_BYTES = 64 << 20 };

#pragma acc routine seq
static __attribute__((noinline)) int descend(int depth, volatile char *above) {
  volatile char frame[1024];
  frame[0] = above[0];
  return depth ? descend(depth - 1, frame) + frame[0] : 0;
}

static void *compute(void *unused) {
  static int depths[N];
  static unsigned hashes[N];
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    unsigned hash = i;
    for (int turn = 0; turn < TURNS; turn++)
      hash = hash * 31 + turn;
    hashes[i] = hash;
    char one = 1;
    depths[i] = i % 100 ? DEPTH : descend(DEPTH, &one);
  }
  CHECK_EACH(i, N, depths, DEPTH);
  CHECK(hashes[0] != hashes[1]);
  return unused;
}

/* The thread that starts a region takes a share of it, so it needs as large a stack. */
int main(void) {
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  CHECK(pthread_create(&thread, &attributes, compute, NULL) == 0);
  pthread_join(thread, NULL);
}
