/* Loops whose iterations depend on each other give the serial answer under `kernels` and `auto`.
   The sizes are large enough that host threads would share them. */
/* { dg-oracle } */
#include "check.h"

enum { N = 40009, SIDE = 131 };
static unsigned a[N], b[N], grid[SIDE][SIDE];

static void refill(void) {
  FILL_ALL(unsigned, a, random_below(1000));
  FILL_ALL(unsigned, b, random_below(N));
  FILL_ALL(unsigned, grid, random_below(1000));
}

static void flow(void) {
#pragma acc kernels
  for (int i = 1; i < N; i++)
    a[i] += a[i - 1];
}

static void anti(void) {
#pragma acc kernels loop gang vector
  for (int i = 0; i < N - 1; i++)
    a[i] = a[i + 1] * 3;
}

static void at_distance(int distance) {
#pragma acc parallel loop auto
  for (int i = 100; i < N - 100; i++)
    a[i] = a[i + distance] + 1;
}

static void scatter(void) {
#pragma acc kernels
  for (int i = 0; i < N; i++)
    a[b[i] / 8] = i;
}

static void mirror(void) {
#pragma acc kernels
  for (int i = 0; i < N; i++)
    a[i] = a[N - 1 - i] + 1;
}

static void wrapping_subscript(void) {
#pragma acc kernels
  for (int i = 0; i < N; i++)
    a[(unsigned char)i] = a[(unsigned char)i] * 3 + i;
}

static void carried_scalars(void) {
  unsigned previous = 5, running = 0;
  int kept = 0, last_odd = -1, seen = 0, temporary = 0;
#pragma acc kernels
  {
    for (int i = 0; i < N; i++) {
      unsigned current = a[i];
      a[i] = previous;
      previous = current;
    }
    for (int i = 0; i < N; i++)
      a[i] = running += a[i];
    for (int i = 0; i < N; i++)
      if (b[i] % 3 == 0)
        a[kept++] = i;
    for (int i = 0; i < N; i++)
      if (b[i] % 2)
        last_odd = i;
    for (int i = 0; i < N; i++)
      if (i == 12345)
        seen = 1;
    for (int i = 0; i < N; i++) {
      temporary = b[i] + 1;
      b[i] = temporary;
    }
  }
  SHOW(previous);
  SHOW(running);
  SHOW(kept);
  SHOW(last_odd);
  SHOW(seen);
  SHOW(temporary);
}

static void search(void) {
  int i;
#pragma acc kernels
  for (i = 0; i < N; i++) {
    if (b[i] < 5)
      break;
    a[i] = 0;
  }
  SHOW(i);
}

static void one_parallel_dimension(void) {
#pragma acc kernels
  {
    for (int i = 1; i < SIDE; i++)
      for (int j = 0; j < SIDE; j++)
        grid[i][j] += grid[i - 1][j];
    for (int i = 0; i < SIDE; i++)
      for (int j = 1; j < SIDE; j++)
        grid[i][j] ^= grid[i][j - 1];
    for (int i = 1; i < SIDE; i++)
      for (int j = 1; j < SIDE - 1; j++)
        grid[i][j] = grid[i - 1][j + 1] + grid[i][j - 1];
    for (int i = 0; i < SIDE; i++)
      for (int j = 0; j < SIDE; j++)
        grid[i][j] = grid[j][i] + 1;
  }
  SHOW_ALL(unsigned, grid);
}

/* Rows overlap whenever WIDTH passes PITCH. */
static void flat_rows(unsigned *p, int rows, int width, int pitch) {
#pragma acc kernels
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < width; j++)
      p[i * pitch + j] = p[i * pitch + j] * 3 + i;
}

static void strided(unsigned *p, int n, int stride) {
#pragma acc kernels
  for (int i = 0; i < n; i++)
    p[i * stride] = p[i * stride] * 3 + i;
}

#define TRY(call)                                                                                  \
  do {                                                                                             \
    refill();                                                                                      \
    call;                                                                                          \
    SHOW_ALL(unsigned, a);                                                                         \
  } while (0)

int main(void) {
  TRY(flow());
  TRY(anti());
  TRY(at_distance(0));
  TRY(at_distance(-7));
  TRY(at_distance(64));
  TRY(scatter());
  TRY(mirror());
  TRY(wrapping_subscript());
  TRY(carried_scalars());
  TRY(search());
  TRY(flat_rows(a, 190, 200, 200));
  TRY(flat_rows(a, 190, 201, 200));
  TRY(flat_rows(a, 190, 200, 0));
  TRY(flat_rows(a + 39000, 190, 200, -150));
  TRY(strided(a, N / 2, 2));
  TRY(strided(a, N, 0));
  TRY(strided(a + N - 1, N, -1));
  one_parallel_dimension();
}
