/* OpenMP's loops become kernels, in a region and in its callees.
   { dg-options "-fopenmp -Wno-deprecated-openmp" }
   { dg-devices separate }
   { dg-oclgrind }
   { dg-languages c c++ } */
#include "check.h"

enum { N = 3000, SIDE = 37 };

__attribute__((target(mic))) static void scale(int n, double factor, const double *x, double *y) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    y[i] = factor * x[i];
}

static void in_callee(double *x, double *y) {
#pragma offload target(mic) in(x : length(N))out(y : length(N))
  scale(N, 3, x, y);
  CHECK_EACH(i, N, y, 3 * x[i]);
}

static void reductions(double *x) {
  double sum = 5, largest = -1;
  long product = 3;
  unsigned bits = 0x100;
  int all = 1, any = 0, count = 100;
#pragma offload target(mic) in(x : length(N))
#pragma omp parallel for reduction(+ : sum) reduction(max : largest) reduction(* : product) reduction(| : bits) reduction(&& : all) reduction(|| : any) reduction(- : count)
  for (int i = 0; i < N; i++) {
    sum += x[i];
    if (x[i] > largest)
      largest = x[i];
    product *= i % 1000 ? 1 : 2;
    bits |= 1U << i % 5;
    all = all && x[i] >= 0;
    any = any || x[i] == 7;
    count -= 2;
  }
  double want = 5;
  for (int i = 0; i < N; i++)
    want += x[i];
  CHECK_EQUAL(sum, want);
  CHECK_EQUAL(largest, 100);
  CHECK_EQUAL(product, 24);
  CHECK_EQUAL(bits, 0x11f);
  CHECK(all && any);
  CHECK_EQUAL(count, 100 - 2 * N);
}

static void counters(int n) {
  int marks[N] = {0}, i, last = -1;
  unsigned k;
#pragma offload target(mic)
  {
#pragma omp parallel for lastprivate(i, last) schedule(dynamic, 3)
    for (i = n - 1; i >= 0; i -= 3) {
      marks[i] += 1;
      last = 2 * i;
    }
#pragma omp parallel for simd
    for (k = 1; k <= (unsigned)n - 1; k += 5)
      marks[k] += 10;
#pragma omp parallel for
    for (int *p = marks + n - 1; p > marks; p -= 2)
      *p += 100;
  }
  CHECK_EACH(at, N, marks, (at % 3 == 2) + 10 * (at % 5 == 1) + 100 * (at % 2));
  CHECK_EQUAL(i, -1);
  CHECK_EQUAL(last, 4);
}

static void private_data(void) {
  static int grid[SIDE][SIDE];
  int scratch[4], base[2] = {10, 20}, i, j;
#pragma offload target(mic) out(grid) nocopy(scratch)
#pragma omp parallel for collapse(2) private(scratch) firstprivate(base)
  for (i = 0; i < SIDE; i++)
    for (j = 0; j < SIDE; j++) {
      for (int k = 0; k < 4; k++)
        scratch[k] = i * k + j;
      grid[i][j] = scratch[(i + j) % 4] + base[j % 2];
    }
  for (i = 0; i < SIDE; i++)
    CHECK_EACH(at, SIDE, grid[i], i * ((i + at) % 4) + at + 10 + 10 * (at % 2));
}

__attribute__((target(mic))) static void smooth(int n, const double *from, double *to) {
#pragma omp for
  for (int i = 1; i < n - 1; i++)
    to[i] = from[i - 1] + from[i + 1];
}

/* One team for the whole time loop, with its loops in a callee. */
static void lasting_team(double *x, double *y) {
  static double want[2][N];
  FILL(i, N, want[0], x[i]);
  FILL(i, N, want[1], y[i] = x[i]);
  for (int step = 0; step < 4; step++)
    smooth(N, want[step % 2], want[1 - step % 2]);
  int steps = 0;
  double total = 1;
#pragma offload target(mic) in(y : length(N))inout(x : length(N))
  {
    double *from = x, *to = y;
#pragma omp parallel
    {
      for (int step = 0; step < 4; step++) {
        smooth(N, from, to);
#pragma omp single
        {
          double *other = from;
          from = to;
          to = other;
          steps++;
        }
      }
      double own = 0;
#pragma omp for nowait
      for (int i = 0; i < N; i++)
        own += from[i];
#pragma omp critical
      total += own;
    }
  }
  CHECK_ARRAYS(x, want[0], N);
  CHECK_EQUAL(steps, 4);
  for (int i = 0; i < N; i++)
    total -= x[i];
  CHECK_EQUAL(total, 1);
}

static void atomics(double *x) {
  int counts[7] = {0}, next = 0, places[N];
  float weights[7] = {0};
  double peak = 0;
#pragma offload target(mic) in(x : length(N))out(places)
#pragma omp parallel for
  for (int i = 0; i < N; i++) {
#pragma omp atomic
    counts[i % 7]++;
#pragma omp atomic
    weights[i % 7] -= 0.5F;
#pragma omp atomic capture
    places[i] = next++;
  }
#pragma offload target(mic) in(x : length(N))
#pragma omp parallel for
  for (int i = 0; i < N; i++) {
#pragma omp critical
    peak = fmax(peak, x[i]);
  }
  long sum = 0;
  for (int i = 0; i < N; i++)
    sum += places[i];
  CHECK_EACH(i, 7, counts, (N - i + 6) / 7);
  CHECK_EACH(i, 7, weights, -0.5 * counts[i]);
  CHECK_EQUAL(sum, (long)N * (N - 1) / 2);
  CHECK_EQUAL(peak, 100);
}

static void array_reductions(double *x, int first) {
  int counts[3][2] = {{5}}, want[3][2] = {{5}};
  double storage[6] = {1, 2, 3, 4, 5, 200}, *peaks = storage;
#pragma offload target(mic) in(x : length(N))inout(peaks : length(6))
#pragma omp parallel for collapse(2) reduction(+ : counts) reduction(max : peaks[first : 2])
  for (int i = 0; i < N; i++)
    for (int j = 0; j < 2; j++) {
      counts[(int)x[i] % 3][j]++;
      if (x[i] > peaks[first + j])
        peaks[first + j] = x[i];
    }
  for (int i = 0; i < 2 * N; i++)
    want[(int)x[i / 2] % 3][i % 2]++;
  for (int bin = 0; bin < 3; bin++)
    CHECK_ARRAYS(counts[bin], want[bin], 2);
  CHECK_EACH(i, 6, storage, i < 4 ? i + 1 : 100 * (i - 3));
}

static void variable_lengths(int width) {
  int grid[SIDE][SIDE], i, j;
#pragma offload target(mic) out(grid)
  {
    int scratch[width], table[width];
#pragma omp parallel for private(scratch)
    for (int row = 0; row < width; row++) {
      for (int k = 0; k < width; k++)
        scratch[k] = row * k;
      table[row] = scratch[row];
    }
#pragma omp parallel for simd collapse(2)
    for (i = 0; i < SIDE; i++)
      for (j = 0; j < SIDE; j++)
        grid[i][j] = i + table[j % width];
  }
  CHECK(i == SIDE && j == SIDE);
  CHECK_EACH(at, SIDE, grid[3], 3 + at % width * (at % width));
}

/* With a false `if` there is one thread, so the iterations may depend on each other. */
static void conditional(int distance) {
  int chain[N] = {0};
#pragma offload target(mic)
#pragma omp parallel for if (distance >= N / 2)
  for (int i = 0; i < N - distance; i++)
    chain[i + distance] = chain[i] + 1;
  CHECK_EACH(i, N, chain, i / distance);
}

int main(void) {
  static double x[N], y[N];
  FILL(i, N, x, (double)(i * 37 % 101));
  in_callee(x, y);
  reductions(x);
  counters(N);
  private_data();
  atomics(x);
  array_reductions(x, 4);
  variable_lengths(5);
  conditional(1);
  conditional(N / 2);
  lasting_team(x, y);
  return 0;
}
