/* Mistakes for the tools to find, one to a run: the argument names it.  Comments mark the lines.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 1000, BINS = 10 };

static double a[N], b[N];
static int keys[N], bins[BINS];

static void missing_update(int queue) {
#pragma acc data copyin(a) copyout(b)
  {
    a[17] = -2.5;
#pragma acc parallel loop async(queue) /* STALE_REGION */
    for (int i = 0; i < N; i++)
      b[i] = 2 * a[i]; /* STALE_READ */
#pragma acc wait
  }
}

static double twice(double value) {
  return 2 * value;
}

static void stale_and_unchecked(void) {
  double (*volatile function)(double) = twice;
#pragma acc data copyin(a) copyout(b)
  {
    a[900] = 0.1;
#pragma acc parallel loop /* UNCHECKED */
    for (int i = 0; i < N; i++)
      b[i] = function(a[i]);
  }
}

static void missing_update_self(void) {
#pragma acc data copyin(a) create(b)
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    b[i] = a[i] + 1; /* LOST_WRITE */
}

static void missing_atomic(void) {
#pragma acc parallel loop
  for (int i = 0; i < N; i++) /* RACING_LOOP */
    bins[keys[i]] += 1;       /* RACING_UPDATE */
}

static void missing_private(void) {
  static double pair[2];
#pragma acc parallel loop copy(pair)
  for (int i = 0; i < N; i++) {
    pair[i % 2] = a[i]; /* SHARED_SCRATCH */
    b[i] = pair[keys[i] >= 0 ? i % 2 : 0];
  }
}

static void false_promise(void) {
#pragma acc kernels loop independent
  for (int i = 1; i < N; i++)
    a[i] = a[i - 1] + 1; /* DEPENDENCE */
}

static void copyout_of_input(void) {
#pragma acc parallel loop copyout(a[0 : N]) /* INPUT_CLAUSE */
  for (int i = 0; i < N; i++)
    a[i] += 1; /* INPUT_READ */
}

static void copyout_of_part(void) {
#pragma acc parallel loop copyout(b[0 : N]) /* PART_CLAUSE */
  for (int i = 0; i < N - 3; i++)
    b[i] = i;
}

static void short_section(const double *p) {
#pragma acc parallel loop copyin(p[0 : N - 1])
  for (int i = 0; i < N; i++)
    b[i] = p[i]; /* PAST_THE_END */
}

struct particle {
  char kind;
  float position[3];
};

struct world {
  int count;
  struct particle *particles;
};

static void stale_member(void) {
  struct world world = {N, calloc(N, sizeof(struct particle))};
#pragma acc data copyin(world, world.particles[0 : N])
  {
    world.particles[41].position[2] = 8;
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      b[i] = world.particles[i].position[2]; /* MEMBER_READ */
  }
  free(world.particles);
}

static void stale_row(void) {
  double *rows[] = {a, a + N / 2}, **table = rows;
#pragma acc data copyin(table[0 : 2][0 : N / 2])
  {
    table[1][7] = 99;
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      b[i] = table[i % 2][i / 2]; /* ROW_READ */
  }
}

static void stale_cell(int rows, int columns, double cube[rows][columns][2]) {
#pragma acc data copyin(cube[0 : rows][0 : columns][0 : 2])
  {
    cube[3][4][1] = -1;
#pragma acc parallel loop
    for (int i = 0; i < rows; i++)
      b[i] = cube[i][4][1]; /* CELL_READ */
  }
}

/* The order of the iterations shows in the sum, by about one part in four hundred. */
static void rounding(void) {
  float sum = 0;
#pragma acc parallel loop reduction(+ : sum) /* SUM */
  for (int i = 0; i < 1000 * N; i++)
    sum += 1 / (float)(i + 1);
  b[0] = sum;
}

static void copy_in_loop(void) {
  for (int step = 0; step < 1200; step++) { /* TIME_LOOP */
#pragma acc parallel loop copy(a[0 : N])    /* REPEATED_COPY */
    for (int i = 0; i < N; i++)
      a[i] += 1;
  }
}

static void serial_kernel(void) {
#pragma acc kernels /* ONE_THREAD */
  for (int i = 0; i < 4000 * N; i++)
    a[i % N] = a[(i + 1) % N] / 2 + 1;
}

/* No mistake: it is large enough to be run in slices, by several threads. */
static void in_slices(void) {
  enum { LARGE = 3 << 20 };
  static double large[LARGE];
#pragma acc parallel loop copy(large)
  for (int i = 0; i < LARGE; i++)
    large[i] += i;
}

/* No mistake: the host makes new input each time. */
static void new_input(void) {
  for (int step = 0; step < 20; step++) {
    for (int i = 0; i < N; i++)
      a[i] = i * step + 0.1;
#pragma acc parallel loop copyin(a) copyout(b)
    for (int i = 0; i < N; i++)
      b[i] = a[i];
  }
}

static void plant(const char *name) {
#define PLANT(function, ...) (strcmp(name, #function) == 0 ? function(__VA_ARGS__) : (void)0)
  PLANT(missing_update, getenv("ASYNC") ? 1 : acc_async_sync);
  PLANT(stale_and_unchecked);
  PLANT(missing_update_self);
  PLANT(missing_atomic);
  PLANT(missing_private);
  PLANT(false_promise);
  PLANT(copyout_of_input);
  PLANT(copyout_of_part);
  PLANT(short_section, a);
  PLANT(stale_member);
  PLANT(stale_row);
  PLANT(stale_cell, 10, N / 20, (void *)a);
  PLANT(rounding);
  PLANT(copy_in_loop);
  PLANT(serial_kernel);
  PLANT(in_slices);
  PLANT(new_input);
}

int main(int argc, char **argv) {
  for (int i = 0; i < N; i++) {
    a[i] = i;
    keys[i] = i * 7 % BINS;
  }
  for (int i = 1; i < argc; i++)
    plant(argv[i]);
  printf("%g %g\n", a[17], b[17]);
  return 0;
}
