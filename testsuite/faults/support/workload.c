/* Uses every call that the runtime makes of the CUDA driver, and prints what it computed.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

enum { SMALL = 100, LARGE = 40000 };
static int small[SMALL], other[SMALL], large[LARGE];

#pragma acc routine seq
int scaled(int value);

static void show(const char *name, const int *values, int count) {
  unsigned hash = 0;
  for (int i = 0; i < count; i++)
    hash = hash * 31 + (unsigned)values[i];
  printf("%s %u\n", name, hash);
}

static void synchronous(void) {
  int sum = 1;
#pragma acc parallel loop copy(small) reduction(+ : sum)
  for (int i = 0; i < SMALL; i++)
    sum += small[i] = scaled(i);
  show("sum", &sum, 1);
#pragma acc data copy(small)
  for (int step = 0; step < 3; step++) {
#pragma acc parallel loop
    for (int i = 0; i < SMALL; i++)
      small[i] += step * i;
  }
  show("steps", small, SMALL);
}

static void on_several_queues(void) {
#pragma acc enter data copyin(small) create(other) async(1)
#pragma acc enter data copyin(large) async(2)
#pragma acc parallel loop present(small, other) async(1)
  for (int i = 0; i < SMALL; i++)
    other[i] = small[i] + 7;
#pragma acc update self(other) async(1)
#pragma acc parallel loop present(large, other) wait(1) async(2)
  for (int i = 0; i < SMALL; i++)
    large[i * (LARGE / SMALL)] += other[i];
#pragma acc exit data copyout(large) delete (small, other) async(2)
#pragma acc wait(2)
  show("other", other, SMALL);
  show("large", large, LARGE);
}

#ifdef _OPENACC
static void copy_on_device(int *to, int *from, size_t bytes) {
  acc_memcpy_device(acc_deviceptr(to), acc_deviceptr(from), bytes);
}
#else
#include <string.h>
#define copy_on_device memcpy
#define acc_get_cuda_stream(queue) ((void)0)
#define acc_async_test(queue) 1
#define acc_shutdown(type) ((void)0)
#endif

static void through_the_api(void) {
#pragma acc data copyin(small) create(other)
  {
    copy_on_device(other, small, sizeof small);
#pragma acc update self(other) async(3)
    acc_get_cuda_stream(3);
    while (!acc_async_test(3))
      continue;
  }
  show("copied", other, SMALL);
  acc_shutdown(acc_get_device_type());
}

/* A pointer with no bounds makes the runtime ask the driver whose memory it is. */
static void with_unknown_bounds(int *values) {
#pragma acc parallel loop
  for (int i = 0; i < SMALL; i++)
    values[i] *= 3;
  show("inferred", values, SMALL);
}

int main(void) {
  synchronous();
  on_several_queues();
  through_the_api();
  with_unknown_bounds(small);
#pragma acc serial async(1)
  printf("queued at exit\n");
}
