/* Private copies start as the clause says, and never reach the original. */
#include "check.h"

enum { N = 1009 };
static int out[N], global = 4;

static void scalars(void) {
  int mine = -1, start = 10, implicit = 20;
#pragma acc parallel loop private(mine) firstprivate(start)
  for (int i = 0; i < N; i++) {
    mine = i * global;
    out[i] = mine + start + implicit;
  }
  CHECK_EACH(i, N, out, 4 * i + 30);

#pragma acc parallel num_gangs(3) private(mine) firstprivate(start)
  {
    mine = start++;
    implicit += mine;
    global = 5;
#pragma acc loop gang
    for (int i = 0; i < N; i++)
      out[i] = start + implicit + global;
  }
  CHECK_EACH(i, N, out, 46);
  CHECK(mine == -1 && start == 10 && implicit == 20 && global == 4);
}

static void arrays(int width) {
  int fixed[4] = {0}, varying[width], *heap = calloc(width, sizeof *heap);
  FILL_ALL(int, varying, 0);
#pragma acc parallel loop gang vector private(fixed, varying, heap[0:width])
  for (int i = 0; i < N; i++) {
    for (int k = 0; k < 4; k++)
      fixed[k] = i + k;
    for (int k = 0; k < width; k++)
      varying[k] = fixed[k % 4];
    for (int k = 0; k < width; k++)
      heap[k] = varying[width - 1 - k];
    out[i] = heap[i % width];
  }
  CHECK_EACH(i, N, out, i + (width - 1 - i % width) % 4);
  CHECK_EACH(k, width, varying, 0);
  CHECK_EACH(k, width, heap, 0);
  CHECK_EACH(k, 4, fixed, 0);
  free(heap);
}

static void first_private_aggregates(void) {
  int table[3] = {1, 2, 3}, storage[5] = {10, 20, 30, 40, 50}, *section = storage;
  struct {
    char tag;
    double scale;
  } setting = {1, 2};
#pragma acc parallel num_gangs(4) firstprivate(table, section[1:3], setting)
  {
    table[1] += 100;
    section[2] += 1000;
    setting.scale *= 2;
#pragma acc loop gang vector
    for (int i = 0; i < N; i++)
      out[i] = table[i % 3] + section[1 + i % 3] + setting.scale + setting.tag;
  }
  static const int sums[] = {1 + 20 + 5, 102 + 1030 + 5, 3 + 40 + 5};
  CHECK_EACH(i, N, out, sums[i % 3]);
  CHECK(table[1] == 2 && storage[2] == 30 && setting.scale == 2);
}

static void pointers_and_temporaries(void) {
  int *cell = NULL, k, sum;
#pragma acc parallel loop private(cell)
  for (int i = 0; i < N; i++) {
    cell = &out[i];
    sum = 0;
    for (k = 0; k < i % 9; k++)
      sum += k;
    *cell = sum;
  }
  CHECK_EACH(i, N, out, i % 9 * (i % 9 - 1) / 2);
  CHECK(cell == NULL);
}

int main(void) {
  scalars();
  arrays(1);
  arrays(13);
  first_private_aggregates();
  pointers_and_temporaries();
}
