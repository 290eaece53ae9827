/* Regions to be cut into slices, on arrays of argv[1] rows.  Each prints a digest of all the data.
   SPDX-License-Identifier: MIT */
#include "check.h"

enum { WIDTH = 257 };
static int rows, n;
static int *x, *y, *z;
static double result;

static void add(int *a, int *b, int *c) {
#pragma acc parallel loop copyin(a[0:n], b[0:n]) copyout(c[0:n])
  for (int i = 0; i < n; i++)
    c[i] = a[i] + b[i];
}

static void plain(void) {
  add(x, y, z);
}

static void same_array(void) {
  int *a = x, *b = x, *c = x;
#pragma acc parallel loop copyin(a[0:n], b[0:n]) copyout(c[0:n])
  for (int i = 0; i < n; i++)
    c[i] = a[i] + b[i];
}

static void stencil(int *from, int *to) {
  int last = rows - 1;
#pragma acc kernels
  for (int i = 1; i < last; i++)
    for (int j = 1; j < WIDTH - 1; j++)
      to[i * WIDTH + j] = from[(i - 1) * WIDTH + j] + from[(i + 1) * WIDTH + j] -
                          from[i * WIDTH + j - 1] - from[i * WIDTH + j + 1];
}

static void halos(void) {
  stencil(x, y);
}

/* The device's values differ from the host's, and are left there for the next region. */
static void present_halos(void) {
#pragma acc data copy(x[0:n], y[0:n])
  for (int step = 0; step < 2; step++) {
    stencil(x, y);
    stencil(y, x);
  }
}

static void half_present(void) {
#pragma acc data copy(y[0:n])
  stencil(x, y);
}

static void strided(int step) {
  int *from = step < 0 ? x + n - 1 : x;
#pragma acc parallel loop copy(x[0:n], y[0:n])
  for (long i = n / 3 - 1; i >= 0; i--)
    y[3 * i + 1] = from[i * step] + (i > 0 ? x[i - 1] : 0);
}

static void downward(void) {
  strided(2);
  strided(-3);
}

/* Each slice's input is interleaved with the next one's output. */
static void red_black(void) {
#pragma acc parallel loop copy(x[0:n], y[0:n])
  for (int i = 0; i < n / 2 - 40; i++) {
    x[2 * i] = x[2 * i + 1] - x[2 * i + 79];
    y[2 * i]++;
  }
}

static void gather(void) {
#pragma acc parallel loop copyin(x[0:n], y[0:n]) copy(z[0:n])
  for (unsigned i = 0; i < (unsigned)n / 2; i++) {
    z[i] = x[(y[i] * 40503U) % n];
    z[i + n / 2] += 1;
  }
}

static void reductions(void) {
  long sum = 7;
  int least = 2000;
  double most = -1;
#pragma acc parallel loop reduction(+ : sum) reduction(min : least) reduction(max : most)
  for (int i = 0; i < n; i++) {
    y[i] = x[i] - i % 5;
    sum += y[i];
    least = y[i] < least ? y[i] : least;
    most = fmax(most, x[i] + i * 0.5);
  }
  result = (double)sum * least + most;
}

/* The sum is exact in any order, but no compiler can know that. */
static void real_sum(void) {
  double sum = 0.5;
#pragma acc parallel loop reduction(+ : sum) copy(x[0:n])
  for (int i = 0; i < n; i++)
    sum += x[i]++;
  result = sum;
}

static void queued(void) {
#pragma acc parallel loop async(1) copy(x[0:n])
  for (int i = 0; i < n; i++)
    x[i] += i % 7;
#pragma acc wait(1)
}

/* ---- These must not be shared between devices ---- */

static void transposed(void) {
#pragma acc parallel loop copyin(x[0:n]) copyout(y[0:n])
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < WIDTH; j++)
      y[j * rows + i] = x[i * WIDTH + j];
}

static void early_read(void) {
  int *a = x, count = n;
#pragma acc kernels copy(a[0:count])
  {
    int first = a[0];
    for (int i = 0; i < count; i++)
      a[i] += first + 1;
  }
}

/* The arguments overlap, so the loop carries a dependence. */
static void overlapping(void) {
  stencil(x, x + 3);
}

/* One pointer reaches two mappings. */
static void two_sections(void) {
  int *a = x, *b = y, half = n / 2, count = n;
#pragma acc enter data copyin(a[0:half], a[half:count - half])
#pragma acc parallel loop present(a) copyout(b[0:count])
  for (int i = 0; i < count; i++)
    b[i] = a[i];
#pragma acc exit data delete (a[0:half], a[half:count - half])
}

/* What becomes of the unwritten part is not defined, so there is no serial answer. */
static void partly_written(void) {
#pragma acc parallel loop copyin(x[0:n]) copyout(y[0:n])
  for (int i = 5; i < n - 1000; i++)
    if (i % 3)
      y[i] = x[i];
}

static void run(const char *name, void (*region)(void)) {
  FILL(i, n + 3, x, random_below(1000));
  FILL(i, n, y, x[i] ^ 5);
  FILL(i, n, z, -1);
  fprintf(stderr, "case %s\n", name);
  region();
  uint64_t digest = 0;
  for (int i = 0; i < n; i++)
    digest = digest * 1000003 + (uint64_t)(x[i] + 31L * y[i] + 1009L * z[i]);
  printf("%s %lx %.17g\n", name, (unsigned long)digest, result);
}
#define RUN(region) run(#region, region)

int main(int argc, char **argv) {
  rows = atoi(argv[1]);
  n = rows * WIDTH;
  x = calloc(n + 3, sizeof *x), y = calloc(n, sizeof *y), z = calloc(n, sizeof *z);
  if (argc > 2) {
    RUN(partly_written);
    return 0;
  }
  RUN(plain);
  RUN(same_array);
  RUN(halos);
  RUN(present_halos);
  RUN(half_present);
  RUN(downward);
  RUN(red_black);
  RUN(gather);
  RUN(reductions);
  RUN(real_sum);
  RUN(queued);
  RUN(transposed);
  RUN(early_read);
  RUN(overlapping);
  RUN(two_sections);
  return 0;
}
