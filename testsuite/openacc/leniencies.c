/* What programs for NVIDIA's compilers do that the standard frowns on, or leaves open. */
/* { dg-languages c c++ } */
/* { dg-option-sets -O2 } */
#include "check.h"
#include <accelmath.h>
#include <openacc.h>

enum { ROWS = 200, WIDTH = 100, N = ROWS * WIDTH };
static int first[N], second[N], grid[ROWS][WIDTH];

static void no_bounds(const int *from, int to[ROWS][WIDTH]) {
#pragma acc data copyin(from) copyout(to)
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    to[i / WIDTH][i % WIDTH] = from[i];
#pragma acc parallel loop copyin(from) copy(to)
  for (int i = 0; i < ROWS; i++)
    to[i][0] += from[i];
  CHECK_EACH(j, WIDTH, to[5], 5 * WIDTH + j + (j ? 0 : 5));
}

extern int defined_later[];
struct packet {
  int length, items[];
};

static void no_declared_length(void) {
  struct packet *packet = (struct packet *)malloc(sizeof *packet + sizeof first);
  packet->length = N;
#pragma acc parallel loop copyin(packet[0:1]) copyout(packet->items[0:N], defined_later[0:N])
  for (int i = 0; i < packet->length; i++)
    packet->items[i] = defined_later[i] = i;
  CHECK_EACH(i, N, packet->items, i);
  CHECK_EACH(i, N, defined_later, i);
  free(packet);
}
int defined_later[N];

static int *newer = second;

static void moved_pointers(int *older, int *next) {
#pragma acc kernels copy(older[0:N], newer[0:N])
  for (int step = 0; step < 3; step++) {
    for (int i = 0; i < N; i++) /* { dg-info "@LINE@, Loop is parallelizable" } */
      newer[i] = older[N - 1 - i] + 1;
    int *kept = older;
    older = newer;
    newer = kept;
  }
  CHECK(older == second && newer == first);
  CHECK_EACH(i, N, older, N - 1 - i + 3);
#pragma acc kernels
  for (int i = 0; i < N; i++)
    *next++ = i;
  CHECK(next == first + N);
  CHECK_EACH(i, N, first, i);
}

static void outside_reduced_section(int *counts, int last) {
  FILL(i, N, counts, 0);
#pragma acc parallel loop reduction(+:counts[2:4]) copy(counts[0:N])
  for (int i = 0; i < N; i++) {
    counts[2 + i % 4] += 1;
    if (i == 77)
      counts[last] += 5;
  }
  CHECK_EACH(i, N, counts, (i >= 2 && i < 6 ? N / 4 : 0) + (i == last ? 5 : 0));
}

static double temporary;

static void loop_forms(double bound) {
  long sum = 0;
#pragma acc parallel loop
  for (int i = -3; i < bound; i++) /* { dg-info "@LINE@, Loop is parallelizable" } */
    sum += i;
#pragma acc parallel loop
  for (long i = 1; i <= 1e4; i++) /* { dg-info "@LINE@, Loop is parallelizable" } */
    sum -= i;
  CHECK_EQUAL(sum, bound > 0 ? -6 : -50005000);
#pragma acc kernels
  for (int i = 0; i < N; i++) { /* { dg-info "@LINE@, Loop is parallelizable" } */
    temporary = 2 * i;
    second[i] = (int)temporary;
  }
  CHECK_EACH(i, N, second, 2 * i);
  CHECK_EQUAL(temporary, 2 * N - 2);
}

static void broken_promises(void) {
  int scratch[4];
#pragma acc parallel loop
  for (int i = 0; i < N; i++) { /* { dg-warning "depend on each other through .scratch" } */
    for (int k = 0; k < 4; k++)
      scratch[k] = i + k; /* { dg-finding ":@LINE@: .*race on scratch" } */
    second[i] = scratch[first[i] % 4];
  }
  CHECK_EACH(i, N, second, i + i % 4);
#pragma acc parallel loop vector
  for (int i = 0; i < ROWS; i++)
#pragma acc loop gang /* { dg-warning "a .gang. loop should not be inside a .vector. loop" } */
    for (int j = 0; j < WIDTH; j++) {
      if (j > i)
        break; /* { dg-warning ".break. leaves a parallel loop" } */
      grid[i][j] = -1;
    }
  CHECK(grid[7][7] == -1 && grid[7][8] == 708);
}

int main(void) {
  FILL(i, N, first, i);
  no_bounds(first, grid);
  no_declared_length();
  moved_pointers(first, first);
  broken_promises();
  outside_reduced_section(first, 3);
  outside_reduced_section(first, 1);
  outside_reduced_section(first, 6);
  loop_forms(1e4 + 0.5);
  loop_forms(NAN);
}
