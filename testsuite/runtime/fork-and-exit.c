/* The child of a fork goes on with the parent's data, and work that is queued at exit is done.
   SPDX-License-Identifier: MIT */
/* { dg-devices multicore emulator } */
/* { dg-stdout "^queued 3$" } */
/* { dg-stdout "^destructor 4$" } */
#include "check.h"
#include <sys/wait.h>
#include <unistd.h>

enum { N = 1 << 20 };
static int a[N];

static void step(void) {
#pragma acc parallel loop present(a) async(1)
  for (int i = 0; i < N; i++)
    a[i]++;
}

static void expect(int value) {
#pragma acc update self(a) wait(1)
  CHECK_EACH(i, N, a, value);
}

static int is_child;

__attribute__((destructor)) static void after_main(void) {
  if (is_child)
    return;
  step();
  expect(4);
  printf("destructor %d\n", a[0]);
}

int main(void) {
#pragma acc enter data copyin(a)
  step();
  step();
  pid_t child = fork();
  is_child = child == 0;
  step();
  expect(3);
  if (is_child)
    return 0;
  int status;
  CHECK(waitpid(child, &status, 0) == child && status == 0);
#pragma acc serial present(a) async(1)
  printf("queued %d\n", a[0]);
  return 0;
}
