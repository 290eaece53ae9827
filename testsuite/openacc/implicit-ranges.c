/* With no data clause, the range that moves covers what the loop touches, never leaves the
   object, and keeps what the loop does not write.  Each array ends at an unreadable page. */
/* { dg-oracle } */
#include "check.h"
#include <sys/mman.h>
#include <unistd.h>

static size_t page_ints;

/* One page of values between two that fault. */
static int *fenced(void) {
  size_t page = page_ints * sizeof(int);
  char *start = mmap(NULL, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(start != MAP_FAILED && mprotect(start + page, page, PROT_READ | PROT_WRITE) == 0);
  int *values = (int *)(start + page);
  FILL(i, page_ints, values, random_below(1000));
  return values;
}

static void guarded_neighbours(int n, const int *from, int *to) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    to[i] = (i > 0 ? from[i - 1] : 0) + (i + 1 < n ? from[i + 1] : 0);
}

static void padded_trip_count(int n, int *to) {
#pragma acc parallel loop
  for (int i = 0; i < n + 100; i++)
    if (i < n)
      to[i] = i;
}

static void every_third(int n, int *to) {
#pragma acc parallel loop
  for (int i = 0; i < n; i += 3)
    to[i] = -i;
}

static void where_odd(int n, const int *from, int *to) {
#pragma acc kernels
  for (int i = 0; i < n; i++)
    if (from[i] % 2)
      to[i] = 0;
}

static void backwards_from_the_end(int n, const int *end, int *to) {
#pragma acc parallel loop
  for (int i = n; i > 0; i--)
    to[n - i] = end[-i];
}

static void triangle(int n, int *to) {
#pragma acc kernels
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      to[i * n + j] = i - j;
}

static void part_of_each_row(int rows, int width, int pitch, int *to) {
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < width; j++)
      to[i * pitch + j] = i + j;
}

static void optional(int n, const int *bias, int *to) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    to[i] += bias ? bias[i] : 1;
}

static void read_before_written(int n, int *values, int *old) {
#pragma acc kernels
  {
    for (int i = 0; i < n; i++)
      old[i] = values[i];
    for (int i = 0; i < n; i++)
      values[i] = 7;
  }
}

struct point {
  int x, y;
};

static void one_member(int n, struct point *points) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    points[i].y = i;
}

static void part_of_a_variable(int n) {
  static const int table[] = {2, 3, 5, 7, 11};
  int whole[64];
  FILL_ALL(int, whole, -1);
#pragma acc parallel loop
  for (int i = 8; i < n; i++)
    whole[i] = table[i % 5];
  SHOW_ALL(int, whole);
}

#define TRY(call)                                                                                  \
  do {                                                                                             \
    FILL(i, n, to, random_below(1000));                                                            \
    call;                                                                                          \
    SHOW_ARRAY(int, to, n);                                                                        \
  } while (0)

int main(void) {
  int n = page_ints = sysconf(_SC_PAGESIZE) / sizeof(int);
  int *from = fenced(), *to = fenced(), *spare = fenced();
  /* Copying an input back would fault. */
  CHECK(mprotect(from, n * sizeof(int), PROT_READ) == 0);

  TRY(guarded_neighbours(n, from, to));
  TRY(guarded_neighbours(1, from + n - 1, to));
  TRY(guarded_neighbours(0, NULL, NULL));
  TRY(guarded_neighbours(-5, from, to));
  TRY(padded_trip_count(n, to));
  TRY(every_third(n, to));
  TRY(where_odd(n, from, to));
  TRY(backwards_from_the_end(n, from + n, to));
  TRY(triangle(32, to + n - 32 * 32));
  TRY(part_of_each_row(10, 24, 100, to + n - 924));
  TRY(part_of_each_row(10, 0, 1 << 20, to));
  TRY(optional(n, from, to));
  TRY(optional(n, NULL, to));
  TRY(read_before_written(n, spare, to));
  TRY(one_member(n / 2, (struct point *)to));
  part_of_a_variable(40);
}
