/* One region in a fresh process with no device named, against the same loop with no directive.
   SPDX-License-Identifier: GPL-3.0-or-later

   With no arguments it prints a table, for which it runs itself as `placement SHAPE COUNT
   serial|directive`.  That prints the milliseconds of the first call and of a later one. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "harness.h"
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))
enum { ROW = 512, PLANE = 256, TURNS = 400, SAMPLES = 3 };

/* Defines NAME_serial and NAME_directive. */
#define LOOPS(name, ...)                                                                           \
  __attribute__((noipa)) static void name##_serial(int n, const int *a, const int *b, int *c) {    \
    __VA_ARGS__                                                                                    \
  }                                                                                                \
  __attribute__((noipa)) static void name##_directive(int n, const int *a, const int *b, int *c) { \
    _Pragma("acc kernels") __VA_ARGS__                                                             \
  }
#define ROWS(array) ((int(*)[ROW])(array))
#define PLANES(array) ((int(*)[PLANE][ROW])(array))

static int wave(int a, int b) {
  double x = a % 1000 * 1e-3;
  for (int turn = 0; turn < TURNS; turn++)
    x = cos(x);
  return (int)(x * 1000) + b;
}

// clang-format off
LOOPS(add1d, for (int i = 0; i < n; i++)
               c[i] = a[i] + b[i];)
LOOPS(add2d, for (int i = 0; i < n / ROW; i++)
               for (int j = 0; j < ROW; j++)
                 ROWS(c)[i][j] = ROWS(a)[i][j] + ROWS(b)[i][j];)
LOOPS(add3d, for (int i = 0; i < n / ROW / PLANE; i++)
               for (int j = 0; j < PLANE; j++)
                 for (int k = 0; k < ROW; k++)
                   PLANES(c)[i][j][k] = PLANES(a)[i][j][k] + PLANES(b)[i][j][k];)
LOOPS(heavy, for (int i = 0; i < n; i++)
               c[i] = wave(a[i], b[i]);)
// clang-format on

typedef void loop(int n, const int *a, const int *b, int *c);
static const struct shape {
  const char *name;
  loop *serial, *directive;
  int is_output_fresh; /* so that the loop pays for its pages */
  int counts[12];
} shapes[] = {
    {"add1d",
     add1d_serial,
     add1d_directive,
     1,
     {1000, 10000, 100000, 300000, 1000000, 3000000, 1 << 24, 100000000}},
    {"add2d", add2d_serial, add2d_directive, 1, {1 << 24}},
    {"add3d", add3d_serial, add3d_directive, 1, {1 << 24}},
    {"touched",
     add1d_serial,
     add1d_directive,
     0,
     {1000, 10000, 30000, 100000, 200000, 300000, 1000000, 3000000, 10000000}},
    {"heavy", heavy_serial, heavy_directive, 1, {100, 1000, 30000}},
};

static double timed(loop *run, int n, const int *a, const int *b, int *c) {
  double begun = now_ms();
  run(n, a, b, c);
  return now_ms() - begun;
}

static int measure(const struct shape *shape, int n, int has_directive) {
  int *a = malloc(n * sizeof *a), *b = malloc(n * sizeof *b), *c = malloc(n * sizeof *c);
  if (!a || !b || !c)
    return EXIT_FAILURE;
  for (int i = 0; i < n; i++)
    a[i] = b[i] = i;
  if (!shape->is_output_fresh)
    memset(c, 1, n * sizeof *c);
  loop *run = has_directive ? shape->directive : shape->serial;
  now_ms();
  double first = timed(run, n, a, b, c);
  int is_heavy = shape->serial == heavy_serial;
  for (int i = 0; i < n; i += is_heavy ? 97 : 1)
    if (c[i] != (is_heavy ? wave(i, i) : 2 * i))
      return EXIT_FAILURE;

  double later = first;
  for (double spent = first; spent < 10;) {
    double took = timed(run, n, a, b, c);
    later = fmin(later, took);
    spent += took + 1e-3;
  }
  printf("%f %f\n", first, later);
  return EXIT_SUCCESS;
}

/* ---- The table ---- */

static void run_fresh(const char *name, int count, char *kind, double *first, double *later) {
  char number[16];
  snprintf(number, sizeof number, "%d", count);
  char *arguments[] = {"placement", (char *)name, number, kind, NULL};

  int ends[2], status;
  pid_t child;
  posix_spawn_file_actions_t actions;
  if (pipe(ends) || posix_spawn_file_actions_init(&actions) ||
      posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO) ||
      posix_spawn(&child, "/proc/self/exe", &actions, NULL, arguments, environ))
    exit(EXIT_FAILURE);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  FILE *output = fdopen(ends[0], "r");
  if (fscanf(output, "%lf %lf", first, later) != 2 || waitpid(child, &status, 0) < 0 || status) {
    printf("%s of %d is WRONG\n", name, count);
    exit(EXIT_FAILURE);
  }
  fclose(output);
}

static double median(double *times) {
  qsort(times, SAMPLES, sizeof *times, by_value);
  return times[SAMPLES / 2];
}

static void print_row(const char *name, int count) {
  double first[2][SAMPLES], later[2][SAMPLES];
  for (int sample = 0; sample < SAMPLES; sample++) {
    run_fresh(name, count, "serial", &first[0][sample], &later[0][sample]);
    run_fresh(name, count, "directive", &first[1][sample], &later[1][sample]);
  }
  double serial = median(first[0]), directive = median(first[1]);
  printf("%-8s %10d %10.3f %10.3f %10.3f %7.2f %-5s %12.4f %12.4f\n", name, count, serial,
         directive, first[1][SAMPLES - 1], directive / serial,
         directive <= 1.1 * serial + 0.1 ? "" : "SLOW", median(later[0]), median(later[1]));
  fflush(stdout);
}

int main(int argc, char **argv) {
  const struct shape *end = shapes + LENGTH(shapes);
  for (const struct shape *shape = shapes; argc == 4 && shape < end; shape++)
    if (!strcmp(argv[1], shape->name))
      return measure(shape, atoi(argv[2]), !strcmp(argv[3], "directive"));
  if (argc != 1) {
    fprintf(stderr, "usage: %s [SHAPE COUNT serial|directive]\n", argv[0]);
    return 2;
  }
  printf("%-8s %10s %10s %10s %10s %7s %-5s %12s %12s\n", "ms", "elements", "serial", "directive",
         "worst", "ratio", "", "later serial", "directive");
  for (const struct shape *shape = shapes; shape < end; shape++)
    for (const int *count = shape->counts; *count; count++)
      print_row(shape->name, *count);
  return EXIT_SUCCESS;
}
