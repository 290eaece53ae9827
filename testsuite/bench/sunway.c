/* Loops with Sunway's hints, each after the same loop without them.  The data is present.
 * SPDX-License-Identifier: MIT
 *
 *   sunway [-s] [name...]      -s: sizes for a CPU
 */
#include "harness.h"

#define DIRECTIVE(text) PRAGMA(text)

enum { SIDE = 1024, TABLE = 2048, TAPS = 16 };

static int left[SIDE][SIDE], right[SIDE][SIDE], result[SIDE][SIDE], table[TABLE], taps[TAPS];

/* Times NEST, then runs it on zeros and compares samples of `result` with ELEMENT. */
static void time_square(const char *name, void (*nest)(void), int (*element)(int, int)) {
  for (int i = 0; i < SIDE; i++)
    for (int j = 0; j < SIDE; j++) {
      left[i][j] = (int)(next_random() % 8);
      right[i][j] = (int)(next_random() % 8);
    }
  double ms;
#pragma acc data copyin(left, right, result)
  ms = TIMED(nest());
  memset(result, 0, sizeof result);
  nest();
  int ok = 1;
  for (int sample = 0; sample < 300; sample++) {
    int i = (int)(next_random() % SIDE), k = (int)(next_random() % SIDE);
    ok &= result[i][k] == element(i, k);
  }
  report(name, ms, ok);
}

#define SQUARE(nest, element)                                                                      \
  static void run_##nest(const char *name) {                                                       \
    time_square(name, nest, element);                                                              \
  }

/* ---- A matrix product, which the schedules tile whatever it asks for ---- */

static int product_at(int i, int k) {
  int sum = 0;
  for (int j = 0; j < SIDE; j++)
    sum += left[i][j] * right[j][k];
  return sum;
}

#define PRODUCT(nest, outer, inner)                                                                \
  static void nest(void) {                                                                         \
    int i, j, k;                                                                                   \
    DIRECTIVE(acc parallel loop copyin(left, right) copy(result) outer)                            \
    for (i = 0; i < SIDE; i++) {                                                                   \
      DIRECTIVE(acc loop inner)                                                                    \
      for (k = 0; k < SIDE; k++)                                                                   \
        for (j = 0; j < SIDE; j++)                                                                 \
          result[i][k] += left[i][j] * right[j][k];                                                \
    }                                                                                              \
  }                                                                                                \
  SQUARE(nest, product_at)

#define SWAPPED local(i, j, k) swapin(right(dimension order : 1, 2))
PRODUCT(product, , )
PRODUCT(tile2, SWAPPED, tile(2) annotate(tilemask(result)))
PRODUCT(tile8, SWAPPED, tile(8) annotate(tilemask(result)))
PRODUCT(tile32, SWAPPED, tile(32) annotate(tilemask(result)))

/* ---- A triangular product: a thread walks down columns, and lanes go along rows ---- */

static int triangle_at(int i, int k) {
  int sum = 0;
  for (int j = k; j < SIDE; j++)
    sum += left[i][j] * right[j][k];
  return sum;
}

#define TRIANGLE(nest, clauses)                                                                    \
  static void nest(void) {                                                                         \
    DIRECTIVE(acc parallel loop copyin(left, right) copy(result) clauses)                          \
    for (int i = 0; i < SIDE; i++)                                                                 \
      for (int k = 0; k < SIDE; k++)                                                               \
        for (int j = k; j < SIDE; j++)                                                             \
          result[i][k] += left[i][j] * right[j][k];                                                \
  }                                                                                                \
  SQUARE(nest, triangle_at)

TRIANGLE(triangle, )
TRIANGLE(triangle_swapped, swapin(right))

/* ---- A search along pairs of rows: the other way round ---- */

#define SEARCH(count, i, k)                                                                        \
  for (int j = 0; j < SIDE / 4; j++)                                                               \
    if (left[i][j] != (count) % 8)                                                                 \
  (count) += right[k][j]

static int search_at(int i, int k) {
  int count = 0;
  SEARCH(count, i, k);
  return count;
}

#define PAIRS(nest, clauses)                                                                       \
  static void nest(void) {                                                                         \
    DIRECTIVE(acc parallel loop copyin(left, right) copy(result) clauses)                          \
    for (int i = 0; i < SIDE; i++)                                                                 \
      for (int k = 0; k < SIDE; k++) {                                                             \
        int count = 0;                                                                             \
        SEARCH(count, i, k);                                                                       \
        result[i][k] = count;                                                                      \
      }                                                                                            \
  }                                                                                                \
  SQUARE(nest, search_at)

PAIRS(pairs, )
PAIRS(pairs_swapped, swapin(right))

/* ---- A stream through a table: one that gains from scratchpad, and one that has no need ---- */

static void time_stream(const char *name, void (*nest)(int, const int *, int *),
                        int (*value)(int)) {
  int n = small ? 1 << 21 : 1 << 26;
  int *in = RANDOM(int, n, (int)next_random()), *out = RANDOM(int, n, -1);
  for (int i = 0; i < TABLE; i++)
    table[i] = taps[i % TAPS] = (int)(next_random() % TABLE);
  double ms;
#pragma acc data copyin(in[0:n], table, taps) copyout(out[0:n])
  ms = TIMED(nest(n, in, out));
  int ok = 1;
  for (int i = 0; i < n; i += 997)
    ok &= out[i] == value(in[i]);
  report(name, ms, ok);
  free(in), free(out);
}

#define STREAM(nest, value, clauses)                                                               \
  static void nest(int n, const int *restrict in, int *restrict out) {                             \
    DIRECTIVE(acc parallel loop clauses)                                                           \
    for (int i = 0; i < n; i++)                                                                    \
      out[i] = value(in[i]);                                                                       \
  }                                                                                                \
  static void run_##nest(const char *name) {                                                       \
    time_stream(name, nest, value);                                                                \
  }

static int looked_up(int key) {
  return table[table[table[key % TABLE]]] + table[key / TABLE % TABLE];
}

static int scaled(int key) {
  return key % 1000 * taps[key % TAPS];
}

STREAM(lookup, looked_up, )
STREAM(lookup_entire, looked_up, annotate(entire(table)))
STREAM(scale, scaled, )
STREAM(scale_entire, scaled, annotate(entire(taps)))

int main(int argc, char **argv) {
  static const struct workload all[] = {
      {"product", run_product},
      {"tile2", run_tile2},
      {"tile8", run_tile8},
      {"tile32", run_tile32},
      {"triangle", run_triangle},
      {"tri-swap", run_triangle_swapped},
      {"pairs", run_pairs},
      {"pairs-swap", run_pairs_swapped},
      {"lookup", run_lookup},
      {"look-whole", run_lookup_entire},
      {"scale", run_scale},
      {"scal-whole", run_scale_entire},
      {0},
  };
  return run_workloads(all, argc, argv);
}
