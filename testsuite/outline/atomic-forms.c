/* Every form of `atomic` gives what the statement gives without it. */
/* { dg-languages c c++ } */
/* { dg-oracle } */
#include "check.h"

#ifndef __cplusplus
#include <stdbool.h>
#endif

#define PRAGMA(text) _Pragma(#text)

/* Each statement starts from x = 7, and leaves `x` and `v` in the next two results. */
#define TRY(clause, ...)                                                                           \
  *x = 7;                                                                                          \
  v = 1;                                                                                           \
  PRAGMA(acc atomic clause)                                                                        \
  __VA_ARGS__;                                                                                     \
  results[count++] = (double)*x;                                                                   \
  results[count++] = (double)v;

#define OPERATOR(op)                                                                               \
  TRY(update, *x op## = e)                                                                         \
  TRY(, *x = *x op e)                                                                              \
  TRY(update, *x = e op * x)                                                                       \
  TRY(capture, v = *x op## = e)                                                                    \
  TRY(capture, v = *x = e op * x)                                                                  \
  TRY(capture, {                                                                                   \
    v = *x;                                                                                        \
    *x op## = e;                                                                                   \
  })                                                                                               \
  TRY(capture, {                                                                                   \
    *x = *x op e;                                                                                  \
    v = *x;                                                                                        \
  })

#define ARITHMETIC                                                                                 \
  TRY(read, v = *x)                                                                                \
  TRY(write, *x = e + 1)                                                                           \
  TRY(update, (*x)++)                                                                              \
  TRY(update, --*x)                                                                                \
  TRY(capture, v = (*x)--)                                                                         \
  TRY(capture, v = ++*x)                                                                           \
  TRY(capture, {                                                                                   \
    v = *x;                                                                                        \
    (*x)++;                                                                                        \
  })                                                                                               \
  TRY(capture, {                                                                                   \
    --*x;                                                                                          \
    v = *x;                                                                                        \
  })                                                                                               \
  TRY(capture, {                                                                                   \
    v = *x;                                                                                        \
    *x = e;                                                                                        \
  })                                                                                               \
  TRY(update, *x *= 0.5)                                                                           \
  TRY(capture, v = *x += 1.75)                                                                     \
  OPERATOR(+) OPERATOR(-) OPERATOR(*) OPERATOR(/)

#define BITWISE OPERATOR(&) OPERATOR(|) OPERATOR(^) OPERATOR(<<) OPERATOR(>>)

#define FORMS(name, type, captured, statements)                                                    \
  static void name(type e) {                                                                       \
    double results[160] = {0};                                                                     \
    type cell[1];                                                                                  \
    PRAGMA(acc serial create(cell) copy(results)) {                                                \
      type *x = cell;                                                                              \
      captured v;                                                                                  \
      int count = 0;                                                                               \
      statements                                                                                   \
    }                                                                                              \
    SHOW_ALL(double, results);                                                                     \
  }

FORMS(chars, signed char, int, ARITHMETIC BITWISE)
FORMS(shorts, unsigned short, float, ARITHMETIC BITWISE)
FORMS(ints, int, long, ARITHMETIC BITWISE)
FORMS(longs, unsigned long, unsigned long, ARITHMETIC BITWISE)
FORMS(floats, float, double, ARITHMETIC)
FORMS(doubles, double, int, ARITHMETIC)

static int next(int *calls) {
  return ++*calls;
}

static void side_effects(void) {
  int a[4] = {10, 20, 30, 40}, calls[2] = {0, 0}, at[1] = {0}, got[3];
#pragma acc serial copyout(got)
  {
#pragma acc atomic
    a[at[0]++] *= next(calls) + 1;
#pragma acc atomic capture
    got[0] = a[next(calls + 1)] += next(calls);
#pragma acc atomic capture
    got[1] = a[at[0]++]++;
#pragma acc atomic capture
    {
      got[2] = a[3];
      a[3] = next(calls) - a[3];
    }
  }
  SHOW_ALL(int, a);
  SHOW_ALL(int, calls);
  SHOW_ALL(int, at);
  SHOW_ALL(int, got);
}

#define AT(x)                                                                                      \
  TRY(capture, {                                                                                   \
    v = x;                                                                                         \
    x += 2;                                                                                        \
  })                                                                                               \
  TRY(capture, {                                                                                   \
    x *= 3;                                                                                        \
    v = x;                                                                                         \
  })

/* A compound assignment evaluates a division in its target once, which changes the target's form. */
static void divided_subscripts(long n, int i) {
  double results[32] = {0};
  int cells[4][4] = {{0}};
  struct pair {
    int first, second;
  } pairs[4] = {{0, 0}};
#pragma acc serial
  {
    int *x = cells[0], (*rows)[4] = cells, v, count = 0;
    struct pair *pair = pairs;
    AT(x[i % (n / 10 + 1)])
    AT(x[i / 4 + 1])
    AT(cells[3 - i / 4][i % 3 * 2])
    AT(rows[i % 4u][x[i / 8] % 2])
    AT(pair[(short)(i % 4)].second)
    AT(*(x + n / i - 2))
  }
  SHOW_ALL(double, results);
}

static void contended(void) {
  enum { N = 1001 };
  struct {
    unsigned low : 11;
    int middle : 13;
    unsigned flag : 1;
  } bits = {0, 0, 0};
  bool parity = false, any = false;
  int seen[N] = {0};
  int *cursor[1];
#pragma acc parallel num_gangs(1) copy(seen) create(cursor)
  {
    cursor[0] = seen;
#pragma acc loop vector
    for (int i = 0; i < N; i++) {
      int *mine;
#pragma acc atomic capture
      mine = cursor[0]++;
      *mine += 1;
    }
  }
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
#pragma acc atomic
    bits.low++;
#pragma acc atomic
    bits.middle -= 3;
#pragma acc atomic
    bits.flag ^= 1;
#pragma acc atomic
    parity ^= true;
#pragma acc atomic
    any += i & 2;
  }
  CHECK_EACH(i, N, seen, 1);
  CHECK(bits.low == N && bits.middle == -3 * N && bits.flag == 1 && parity && any);
}

int main(void) {
  chars(3);
  shorts(3);
  ints(3);
  longs(3);
  floats(2);
  doubles(4);
  side_effects();
  divided_subscripts(30, 7);
  contended();
}
