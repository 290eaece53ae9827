/* A routine that a region calls through a pointer sees the device's variables.
   SPDX-License-Identifier: GPL-3.0-or-later */
/* { dg-fallback gpu } */
/* { dg-option-sets -O0 "-O2 -g" "-O3 -g -flto" "-Os -fPIC" } */
#include "check.h"
#include <openacc.h>

enum { N = 50 };

static struct {
  int scale, parts[3];
} settings;
#pragma acc declare create(settings)
int absent = 1;

#pragma acc routine seq
static int scaled(int x) {
  const int *part = x % 2 ? &settings.parts[1] : &settings.parts[x % 3];
  return x * settings.scale + *part;
}

#pragma acc routine seq
static int counted(int x) {
  static int calls;
  absent += x;
  return ++calls + settings.scale;
}

static int compare(const void *a, const void *b) {
  return -settings.scale * (*(const int *)a - *(const int *)b);
}

static int (*const table[])(int) = {scaled, counted, abs};

static void apply(int *out, int (*first)(int)) {
#pragma acc parallel loop copyout(out[:2 * N]) /* { dg-warning "through a pointer" } */
  for (int i = 0; i < N; i++) {
    out[i] = first(i);
    out[N + i] = table[i % 3](i);
  }
}

int main(void) {
  int out[2 * N];
  settings.scale = 3;
  FILL(i, 3, settings.parts, 10 * i);
#pragma acc update device(settings)
  if (acc_deviceptr(&settings) != (void *)&settings)
    settings.scale = settings.parts[1] = -1000;
  apply(out, scaled);
  CHECK_EACH(i, N, out, 3 * i + 10 * (i % 2 ? 1 : i % 3));
  CHECK_EACH(i, N, out + N, i % 3 == 0 ? out[i] : i % 3 == 1 ? i / 3 + 4 : i);
  CHECK_EQUAL(absent, 1 + 17 * 25);

  FILL(i, N, out, i);
#pragma acc serial copy(out) /* { dg-warning "host thread" } */
  qsort(out, N, sizeof *out, compare);
  CHECK_EACH(i, N, out, N - 1 - i);
}
