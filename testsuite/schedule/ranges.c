/* Inferred ranges honour the program's guards: each array ends at a page that cannot be touched. */
/* { dg-devices separate } */
#include "check.h"
#include <sys/mman.h>

enum { PAGE = 4096, N = PAGE / sizeof(int) };

static int *fenced(void) {
  char *pages = mmap(NULL, 3 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(pages != MAP_FAILED && !mprotect(pages + PAGE, PAGE, PROT_READ | PROT_WRITE));
  int *array = (int *)(pages + PAGE);
  FILL(i, N, array, (int)i);
  return array;
}

static void guarded(int n, int limit, const int *in, int *out, int *absent) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    if (i >= limit)
      continue;
    out[i] = (i > 0 ? in[i - 1] : 0) + (i != limit - 1 ? in[i + 1] : 0);
    if (absent)
      absent[i] = 1;
  }
}

static void blocked(int n, const int *in, int *out) {
#pragma acc parallel loop collapse(2)
  for (int block = 0; block < (n + 99) / 100; block++)
    for (int i = 0; i < 100; i++)
      if (block * 100 + i < n)
        out[block * 100 + i] = in[(block * 100 + i + 1) % n];
}

static void triangle(int n, const int *in, int *out) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++)
      out[(i - 1) * n + j] = in[i - 1];
}

/* What is not written must survive the copy back. */
static void with_gaps(int rows, int columns, int stride, int *out) {
#pragma acc parallel loop
  for (int i = 0; i < rows; i++)
    for (int j = columns - 1; j >= 0; j--)
      out[i * stride + j] = -1;
}

int main(void) {
  int *in = fenced(), *out = fenced();
  guarded(5 * N, N, in, out, NULL);
  CHECK_EACH(i, N, out, (i ? i - 1 : 0) + (i < N - 1 ? i + 1 : 0));
  blocked(N, in, out);
  CHECK_EACH(i, N, out, (i + 1) % N);
  out = fenced();
  triangle(32, in, out);
  CHECK_EACH(i, N, out, i / 32 < 31 && i % 32 <= i / 32 ? i / 32 : i);
  for (int columns = 31; columns <= 32; columns++) {
    out = fenced();
    with_gaps(32, columns, 32, out);
    CHECK_EACH(i, N, out, i % 32 < columns ? -1 : i);
  }
}
