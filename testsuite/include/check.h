/* Checks and repeatable inputs for tests, in C and C++.  A failed check ends the test.
   SPDX-License-Identifier: MIT */
#ifndef OFFRAMP_CHECK_H
#define OFFRAMP_CHECK_H

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

#define CHECK(condition)                                                                           \
  ((condition) ? (void)0                                                                           \
               : (fprintf(stderr, "%s:%d: not true: %s\n", __FILE__, __LINE__, #condition),        \
                  exit(EXIT_FAILURE)))

/* A long double holds every real value of up to 64 bits exactly.  INDEX is -1 for a scalar. */
static inline void check_value(const char *file, int line, const char *name, long index,
                               long double got, long double want, double tolerance) {
  if (got == want || (isnan(got) && isnan(want)) ||
      (isfinite(want) && fabsl(got - want) <= tolerance * (1 + fabsl(want))))
    return;
  fprintf(stderr, "%s:%d: %s", file, line, name);
  if (index >= 0)
    fprintf(stderr, "[%ld]", index);
  fprintf(stderr, " is %.20Lg, not %.20Lg\n", got, want);
  exit(EXIT_FAILURE);
}

/* TOLERANCE is relative for large values and absolute for small ones. */
#define CHECK_NEAR(got, want, tolerance)                                                           \
  check_value(__FILE__, __LINE__, #got, -1, got, want, tolerance)
#define CHECK_EQUAL(got, want) CHECK_NEAR(got, want, 0)

/* Compares ARRAY[I] with WANT, an expression in I, for each I below COUNT. */
#define CHECK_EACH_NEAR(i, count, array, want, tolerance)                                          \
  for (long i = 0; i < (long)(count); i++)                                                         \
  check_value(__FILE__, __LINE__, #array, i, (array)[i], want, tolerance)
#define CHECK_EACH(i, count, array, want) CHECK_EACH_NEAR(i, count, array, want, 0)

#define CHECK_ARRAYS_NEAR(got, want, count, tolerance)                                             \
  CHECK_EACH_NEAR(at_, count, got, (want)[at_], tolerance)
#define CHECK_ARRAYS(got, want, count) CHECK_ARRAYS_NEAR(got, want, count, 0)

/* For dg-oracle: prints values in full.  An array may have any rank, but no pointers. */
#define SHOW(value) printf("%s:%d %s = %.21Lg\n", __func__, __LINE__, #value, (long double)(value))
#define SHOW_ARRAY(type, array, count)                                                             \
  for (long at_ = 0; at_ < (long)(count); at_++)                                                   \
  printf("%s:%d %s[%ld] = %.21Lg\n", __func__, __LINE__, #array, at_,                              \
         (long double)((const type *)(array))[at_])
#define SHOW_ALL(type, array) SHOW_ARRAY(type, array, sizeof(array) / (sizeof(type)))

#define FILL_ALL(type, array, value)                                                               \
  FILL(at_, sizeof(array) / (sizeof(type)), (type *)(array), value)
#define FILL(i, count, array, value)                                                               \
  for (long i = 0; i < (long)(count); i++)                                                         \
  (array)[i] = (value)

/* The same sequence in every run. */
static inline uint32_t random_bits(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005ULL + 1442695040888963407ULL;
  return (uint32_t)(state >> 32);
}

static inline int random_below(int limit) {
  return (int)(random_bits() % (uint32_t)limit);
}

static inline double random_unit(void) {
  return random_bits() / 4294967296.0;
}

/* Oclgrind interprets kernels, so it gets the smaller problem. */
static inline int problem_size(int usual, int interpreted) {
  return getenv("OCLGRIND_DATA_RACES") ? interpreted : usual;
}

#endif
