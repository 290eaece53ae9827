/* Counters that wrap, bounds that change and loads that must not run early keep their meaning. */
/* { dg-oracle } */
/* { dg-option-sets -O2 "-O0 -fwrapv -fno-strict-aliasing" } */
#include "check.h"
#include <limits.h>

enum { N = 300 };
static long out[N];

static void wrapping(unsigned char last, size_t n) {
#pragma acc kernels
  {
    for (unsigned char c = 250; c != last; c++)
      out[c] += 1;
    for (unsigned char c = 200; c < 255; c += 7)
      out[c] += 10;
    for (size_t i = n - 1; i < n; i--)
      out[i] += 100;
    for (short s = 30; s >= 0; s--)
      out[s] += 1000;
    for (int i = INT_MAX; i >= INT_MAX - 20; i--)
      out[INT_MAX - i] += 10000;
    for (int i = INT_MIN; i < INT_MAX - (1 << 25); i += 1 << 25)
      out[(i >> 25) + 64] += 100000;
    size_t left = n;
    while (left--)
      out[left] += 1000000;
  }
  SHOW_ALL(long, out);
}

static void last_values(int n, int m) {
  int i = -5, j = -6, k = 3, found = -1;
  long *p;
#pragma acc kernels copy(i, j, k, found)
  {
    for (i = 0; i < n; i++)
      for (j = m; j > 0; j -= 2)
        out[k++] = i - j;
    p = out;
    for (int at = 0; at <= INT_MAX; at++, p += 2)
      if (at == n + 7) {
        found = p - out;
        break;
      }
    p = NULL;
  }
  SHOW(i), SHOW(j), SHOW(k), SHOW(found);
  SHOW_ALL(long, out);
}

struct list {
  int count, items[N];
};

static void moving_bounds(struct list *list, int *items, const int *count) {
#pragma acc kernels copy(list[0:1])
  for (int i = 0; i < list->count; i++)
    if (list->items[i] > 1 && list->count < N)
      list->items[list->count++] = list->items[i] / 2;
  SHOW_ARRAY(int, list, N + 1);
#pragma acc kernels copy(items[0:N], count[0:1])
  for (int i = 0; i < *count; i++)
    items[i] = 3;
  SHOW_ARRAY(int, list, N + 1);
}

static void never_run(int rows, int columns, const int *absent, int zero) {
#pragma acc parallel loop deviceptr(absent)
  for (int i = 0; i < rows; i++) {
    for (int j = 0; j < columns; j++)
      out[i + absent[0]] = absent[1] + rows / zero;
    if (i > rows)
      out[i] = absent[2] + rows % zero;
    out[i] += i;
  }
  SHOW_ALL(long, out);
}

/* The body's i + 1 is also the counter's next value, which leaves the loop with several latches. */
static void shared_increment(int n) {
  static long next[N];
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    long ahead = out[(i + 1) % N];
    if (i % 2) {
      if (ahead % 3 == 0)
        continue;
      ahead++;
    }
    if (i % 5)
      next[i] = ahead;
  }
  SHOW_ALL(long, next);
}

/* Each gang rewrites its own array in every iteration, whatever the loop promises. */
static void gang_private(int n) {
#pragma acc parallel
  {
    int corner[3];
#pragma acc loop gang
    for (int i = 0; i < n; i++) {
      for (int k = 0; k < 3; k++)
        corner[k] = (i + k) % 4;
      for (int k = 0; k < corner[2]; k++)
        out[4 * i + corner[1]] += k + 1;
    }
  }
#pragma acc parallel loop seq
  for (unsigned char c = 200; c < 254; c += 7)
    out[c] += c;
  SHOW_ALL(long, out);
}

int main(void) {
  wrapping(9, 77);
  last_values(6, 9);
  last_values(0, 9);
  last_values(4, -1);
  static struct list list = {9, {40, 9, 77, 1, 20, 250, 4, 4, 4}};
  moving_bounds(&list, list.items, &list.items[5]);
  never_run(50, 0, NULL, 0);
  shared_increment(N);
  gang_private(N / 4);
}
