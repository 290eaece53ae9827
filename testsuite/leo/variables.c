/* Every variable has an instance on the device, and only clauses copy between the two.
   SPDX-License-Identifier: MIT */
/* { dg-languages c c++ } */
/* { dg-devices separate } */
/* { dg-also-on host emulator } */
/* { dg-options -fopenmp } */
#include "check.h"
#include <string.h>

#define MIC __attribute__((target(mic)))

MIC int fee = 5, table[40] = {1, 2, 3};
MIC int *cursor = &table[1];
static int *const ends[] = {&table[0], &fee};
MIC static double *heap;

MIC static int with_fee(int price) {
  return price + fee;
}

MIC static void raise_fee(int by) {
  fee += by;
}

MIC static int next_ticket(void) {
  static int last = 10;
  return ++last;
}

MIC static int end_value(int which) {
  return *cursor + *ends[which];
}

static void statics(void) {
  int got = 0;
  fee = 100;
  table[0] = table[1] = -1;
#pragma offload target(mic)
  got = with_fee(1);
  CHECK_EQUAL(got, 6);

  int which = 1;
#pragma offload target(mic)
  got = end_value(which) * 10 + end_value(which - 1);
  CHECK_EQUAL(got, 73);

#pragma offload_transfer target(mic) in(fee)
  fee = 0;
#pragma offload target(mic) out(got)
  got = with_fee(1);
  CHECK_EQUAL(got, 101);

  /* Named in the region's text, it goes both ways, even if only a callee changes it. */
  fee = 7;
#pragma offload target(mic)
  raise_fee(fee);
  CHECK_EQUAL(fee, 14);
#pragma offload target(mic)
  {
    raise_fee(1);
    got = fee;
  }
  CHECK_EQUAL(got, 15);

#pragma offload target(mic)
  raise_fee(5);
  CHECK_EQUAL(fee, 15);
#pragma offload_transfer target(mic) in(fee)
#pragma offload target(mic) nocopy(fee)
  got = fee;
  CHECK_EQUAL(got, 15);

  int *alias = &fee;
#pragma offload target(mic) in(alias)
  {
    *alias = 20;
    got = fee;
  }
  CHECK(got == 20 && fee == 20);

  for (int i = 0; i < 3; i++) {
#pragma offload target(mic) out(got)
    got = next_ticket();
  }
  CHECK_EQUAL(got, 13);
  CHECK_EQUAL(next_ticket(), 11);
}

static void automatics(int n) {
  int kept = 3, got = 0, sent = 4, row[8] = {0};
  double vla[n][n];
#pragma offload_transfer target(mic) in(kept)
  kept = 0;
#pragma offload target(mic) nocopy(kept) in(sent)
  got = ++kept + ++sent;
  CHECK_EQUAL(got, 9);
  CHECK_EQUAL(kept + sent, 4);
#pragma offload_transfer target(mic) out(kept)
  CHECK_EQUAL(kept, 4);

#pragma offload target(mic) nocopy(row) out(vla)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      vla[i][j] = row[i] = i * n + j;
  CHECK_EACH(i, 8, row, 0);
  CHECK_EACH(i, n, vla[2], 2 * n + i);
#pragma offload_transfer target(mic) out(row [1:2])
  CHECK_EACH(i, 8, row, i == 1 || i == 2 ? i * n + n - 1 : 0);
}

/* Each activation has its own instances. */
static int nested(int depth) {
  int own = depth, got = 0;
#pragma offload_transfer target(mic) in(own)
  own = -1;
  int inner = depth > 0 ? nested(depth - 1) : 0;
#pragma offload target(mic) nocopy(own)
  got = own;
  return inner * 10 + got;
}

struct mesh {
  int count;
  float *weights;
  float sum, pad[8];
};

static void members(void) {
  float weights[4] = {1, 2, 3, 4};
  struct mesh mesh = {4, weights, 0, {0}}, *through = &mesh;
#pragma offload target(mic) in(mesh.weights : length(4))
  for (int i = 0; i < mesh.count; i++)
    mesh.sum += mesh.weights[i]++;
  CHECK(mesh.weights == weights);
  CHECK_EQUAL(mesh.sum, 10);
  CHECK_EQUAL(weights[0], 1);

#pragma offload target(mic) nocopy(mesh) in(mesh.count)out(mesh.sum)
  mesh.sum = (float)mesh.count++;
  CHECK_EQUAL(mesh.sum + mesh.count, 8);

#pragma offload target(mic) inout(through) inout(through->weights : length(4))
  through->weights[--through->count] = 9;
  CHECK(mesh.weights == weights);
  CHECK_EQUAL(mesh.count + weights[3], 12);
}

static void device_heap(void) {
  double *local = NULL, got = 0;
  uintptr_t handle = 0;
#pragma offload target(mic) nocopy(heap, local)
  {
    heap = (double *)malloc(8 * sizeof *heap);
    local = heap + 4;
    handle = (uintptr_t)heap;
    for (int i = 0; i < 8; i++)
      heap[i] = i;
  }
  CHECK(!heap && !local);
#pragma offload target(mic) nocopy(heap, local)
  got = heap[1] + local[1] * 10;
  CHECK_EQUAL(got, 51);
#pragma offload target(mic)
  {
    got = ((double *)handle)[7];
    free((void *)handle);
  }
  CHECK_EQUAL(got, 7);
}

static void on_the_host(int condition) {
  int sent = 1, got = 0, values[2] = {1, 2}, *p = values, *missing = NULL;
  fee = 50;
#pragma offload target(mic) if (condition) in(sent, p : length(*missing))signal(p) wait(&got)
  got = with_fee(++sent + *++p);
  CHECK_EQUAL(got, 54);
  CHECK(sent == 2 && p == values + 1);
}

int main(void) {
  statics();
  automatics(5);
  CHECK_EQUAL(nested(3), 123);
  members();
  device_heap();
  on_the_host(0);
  return 0;
}
