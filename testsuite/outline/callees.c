/* What a region calls reaches the device, whatever the options and attributes say of host code. */
/* { dg-option-sets -O0 "-Og -g" "-Os -fPIC" "-O3 -fno-inline" "-O2 -flto -flto-partition=one -g" } */
/* { dg-additional-sources support/inline-definition.c } */
#include "check.h"

#include <string.h>

enum { N = 300 };

inline int tripled(int x) {
  return 3 * x;
}

__attribute__((noipa)) int apart(int x) {
  return x + 1;
}

__attribute__((optimize("O0"))) static int unoptimised(int x) {
  int pair[2] = {x, 2};
  return pair[x & 1];
}

static int chosen(int (*function)(int), int x) {
  return function(x);
}

static int on_device(int x) {
  return -x;
}

#pragma acc routine seq bind(on_device)
static int on_host(int x) {
  return x;
}

static int through(int x) {
  return on_host(x);
}

int main(void) {
  int a[N], bound[N];
  const char *device = getenv("ACC_DEVICE_TYPE");
  int as_written = device && strcmp(device, "host") == 0;
#pragma acc parallel loop copyout(a, bound)
  for (int i = 0; i < N; i++) {
    a[i] = tripled(i) + apart(i) + unoptimised(i) + chosen(apart, i);
    bound[i] = through(i);
  }
  CHECK_EACH(i, N, a, 5 * i + 2 + (i & 1 ? 2 : i));
  CHECK_EACH(i, N, bound, as_written ? i : -i);
  CHECK_EQUAL(through(4), 4);
}
