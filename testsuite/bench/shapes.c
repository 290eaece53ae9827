/* A second set of plain loops: other shapes, other types and odd sizes.
 * SPDX-License-Identifier: MIT
 *
 *   shapes [-s] [name...]      -s: sizes for a CPU
 */
#include "harness.h"

/* Times CALL with its data present; then CORRECT must hold for samples of AT below COUNT. */
#define MEASURE(clauses, call, count, correct)                                                     \
  do {                                                                                             \
    double ms;                                                                                     \
    PRAGMA(acc data clauses)                                                                       \
    ms = TIMED(call);                                                                              \
    int ok = 1;                                                                                    \
    for (int sample = 0; sample < 300; sample++) {                                                 \
      long at = sample ? next_random() % (count) : (count)-1;                                      \
      ok &= (correct);                                                                             \
    }                                                                                              \
    report(name, ms, ok);                                                                          \
  } while (0)

static void nbody(int n, const float *restrict x, const float *restrict mass,
                  float *restrict pull) {
#pragma acc parallel loop present(x[0:n], mass[0:n], pull[0:n])
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    float sum = 0;
#pragma acc loop reduction(+: sum)
    for (int j = 0; j < n; j++) {
      float d = x[j] - x[i];
      sum += mass[j] / sqrtf(d * d + 0.01f);
    }
    pull[i] = sum;
  }
}

static double pull_on(int n, const float *x, const float *mass, long i) {
  double sum = 0;
  for (int j = 0; j < n; j++)
    sum += mass[j] / sqrt((x[j] - x[i]) * (x[j] - x[i]) + 0.01);
  return sum;
}

static void run_nbody(const char *name) {
  int n = small ? 3001 : 30011;
  float *x = RANDOM(float, n, UNIT), *mass = RANDOM(float, n, UNIT), *pull = RANDOM(float, n, -1);
  MEASURE(copyin(x[0:n], mass[0:n]) copyout(pull[0:n]), nbody(n, x, mass, pull), n,
                                            near(pull[at], pull_on(n, x, mass, at), 1e-4));
  free(x), free(mass), free(pull);
}

#define HEAT(u, at, n)                                                                             \
  (u[at] + 0.1 * (u[at - 1] + u[at + 1] + u[at - n] + u[at + n] + u[at - n * n] + u[at + n * n]))
static void heat3d(int n, const double *restrict u, double *restrict next) {
#pragma acc parallel loop collapse(3) present(u[0:n*n*n], next[0:n*n*n])
#pragma omp parallel for
  for (int k = 1; k < n - 1; k++)
    for (int j = 1; j < n - 1; j++)
      for (int i = 1; i < n - 1; i++)
        next[(k * n + j) * n + i] = HEAT(u, (k * n + j) * n + i, n);
}

static void run_heat3d(const char *name) {
  int n = small ? 101 : 263, all = n * n * n;
  double *u = RANDOM(double, all, UNIT), *next = RANDOM(double, all, -1);
#define INNER(x) ((x) % n % (n - 1))
  MEASURE(copyin(u[0:all]) copy(next[0:all]), heat3d(n, u, next), all,
      near(next[at], INNER(at) && INNER(at / n) && INNER(at / n / n) ? HEAT(u, at, n) : -1, 1e-12));
  free(u), free(next);
}

static void spmv(int n, int used, const int *restrict start, const int *restrict column,
                 const double *restrict value, const double *restrict x, double *restrict y) {
#pragma acc parallel loop present(start[0:n+1], column[0:used], value[0:used], x[0:n], y[0:n])
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    double sum = 0;
#pragma acc loop reduction(+: sum)
    for (int j = start[i]; j < start[i + 1]; j++)
      sum += value[j] * x[column[j]];
    y[i] = sum;
  }
}

static double row_product(int from, int to, const int *column, const double *value,
                          const double *x) {
  double sum = 0;
  for (int j = from; j < to; j++)
    sum += value[j] * x[column[j]];
  return sum;
}

static void run_spmv(const char *name) {
  int n = small ? 50021 : 700001, used = 0;
  int *start = RANDOM(int, n + 1, used += at ? 1 + next_random() % 45 : 0);
  int *column = RANDOM(int, used, (at / 23 + next_random() % 999) % n);
  double *value = RANDOM(double, used, UNIT),
                         *x = RANDOM(double, n, UNIT), *y = RANDOM(double, n, -1);
  MEASURE(copyin(start[0:n+1], column[0:used], value[0:used], x[0:n])
                               copyout(y[0:n]), spmv(n, used, start, column, value, x, y), n,
                                       near(y[at],
                                            row_product(start[at], start[at + 1], column, value, x),
                                            1e-12));
  free(start), free(column), free(value), free(x), free(y);
}

static void colsum(int m, int n, const float *restrict a, float *restrict sums) {
#pragma acc parallel loop present(a[0:m*n], sums[0:n])
#pragma omp parallel for
  for (int j = 0; j < n; j++) {
    float sum = 0;
#pragma acc loop reduction(+: sum)
    for (int i = 0; i < m; i++)
      sum += a[i * n + j];
    sums[j] = sum;
  }
}

static double strided_sum(const float *a, int count, int stride) {
  double sum = 0;
  for (long i = 0; i < count; i++)
    sum += a[i * stride];
  return sum;
}

static void run_colsum(const char *name) {
  int m = small ? 1499 : 6007, n = small ? 1201 : 4999;
  float *a = RANDOM(float, m * n, UNIT), *sums = RANDOM(float, n, -1);
  MEASURE(copyin(a[0:m*n]) copyout(sums[0:n]), colsum(m, n, a, sums), n,
                                   near(sums[at], strided_sum(a + at, m, n), 1e-4));
  free(a), free(sums);
}

#pragma acc routine seq
static inline unsigned char blurred(const unsigned char *in, int n, long at) {
  int sum = 0;
  for (int dy = 0; dy < 5; dy++)
    for (int dx = 0; dx < 5; dx++)
      sum += in[at + dy * n + dx] * (3 - abs(dy - 2)) * (3 - abs(dx - 2));
  return sum / 81;
}

static void blur(int m, int n, const unsigned char *restrict in, unsigned char *restrict out) {
#pragma acc parallel loop collapse(2) present(in[0:(m+4)*n], out[0:m*(n-4)])
#pragma omp parallel for
  for (int y = 0; y < m; y++)
    for (int x = 0; x < n - 4; x++)
      out[y * (n - 4) + x] = blurred(in, n, y * n + x);
}

static void run_blur(const char *name) {
  int m = small ? 1009 : 4001, n = small ? 1503 : 6007, all = m * (n - 4);
  unsigned char *in = RANDOM(unsigned char, (m + 4) * n, next_random());
  unsigned char *out = RANDOM(unsigned char, all, 0);
  MEASURE(copyin(in[0:(m+4)*n]) copyout(out[0:all]), blur(m, n, in, out), all,
                                        out[at] == blurred(in, n, at / (n - 4) * n + at % (n - 4)));
  free(in), free(out);
}

/* The order that suits a CPU, with the sum in memory. */
static void dgemm(int n, const double *restrict a, const double *restrict b, double *restrict c) {
#pragma acc parallel loop present(a[0:n*n], b[0:n*n], c[0:n*n])
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
#pragma acc loop
    for (int j = 0; j < n; j++)
      c[i * n + j] = 0;
    for (int k = 0; k < n; k++)
#pragma acc loop
      for (int j = 0; j < n; j++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
  }
}

static double inner_product(const double *a, const double *b, int n) {
  double sum = 0;
  for (long k = 0; k < n; k++)
    sum += a[k] * b[k * n];
  return sum;
}

static void run_dgemm(const char *name) {
  int n = small ? 509 : 2039;
  double *a = RANDOM(double, n * n, UNIT),
                     *b = RANDOM(double, n * n, UNIT), *c = RANDOM(double, n * n, -1);
  MEASURE(copyin(a[0:n*n], b[0:n*n]) copyout(c[0:n*n]), dgemm(n, a, b, c), n * n,
                               near(c[at], inner_product(a + at / n * n, b + at % n, n), 1e-11));
  free(a), free(b), free(c);
}

#pragma acc routine seq
static inline int shortest(const short *from, const short *to, int n) {
  int best = 1 << 30;
  for (int k = 0; k < n; k++)
    if (from[k] + to[k] < best)
      best = from[k] + to[k];
  return best;
}

static void minplus(int count, int n, const short *restrict a, const short *restrict b,
                    int *restrict c) {
#pragma acc parallel loop collapse(3) present(a[0:count*n*n], b[0:count*n*n], c[0:count*n*n])
#pragma omp parallel for collapse(2)
  for (int p = 0; p < count; p++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        c[(p * n + i) * n + j] = shortest(a + (p * n + i) * n, b + (p * n + j) * n, n);
}

static void run_minplus(const char *name) {
  int count = small ? 7 : 61, n = small ? 251 : 373, all = count * n * n;
  short *a = RANDOM(short, all, next_random() % 9999),
                    *b = RANDOM(short, all, next_random() % 9999);
  int *c = RANDOM(int, all, -1);
  MEASURE(copyin(a[0:all], b[0:all]) copyout(c[0:all]), minplus(count, n, a, b, c), all,
      c[at] == shortest(a + at / n * n, b + (at / n / n * n + at % n) * n, n));
  free(a), free(b), free(c);
}

#pragma acc routine seq
static inline double call_price(double spot, double years) {
  double spread = 0.3 * sqrt(years), d = (log(spot) + 0.065 * years) / spread;
  return 0.5 * (spot * erfc(-d * M_SQRT1_2) - exp(-0.02 * years) * erfc((spread - d) * M_SQRT1_2));
}

static void options(int n, const double *restrict spot, const double *restrict years,
                    double *restrict price) {
#pragma acc parallel loop present(spot[0:n], years[0:n], price[0:n])
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    price[i] = call_price(spot[i], years[i]);
}

static void run_options(const char *name) {
  int n = small ? 200003 : 6000011;
  double *spot = RANDOM(double, n, 0.8 + UNIT), *years = RANDOM(double, n, 0.5 + UNIT);
  double *price = RANDOM(double, n, -1);
  MEASURE(copyin(spot[0:n], years[0:n])
                     copyout(price[0:n]), options(n, spot, years, price), n,
                             near(price[at], call_price(spot[at], years[at]), 1e-10));
  free(spot), free(years), free(price);
}

/* Fixed point, so that every device takes the same number of steps. */
#pragma acc routine seq
static inline int escape_time(int row, int column, int n) {
  int cx = 12288 * column / n - 8192, cy = 8192 * row / n - 4096, x = 0, y = 0, steps = 0;
  for (; steps < 200 && x * x + y * y < 4 << 24; steps++) {
    int next = ((x * x - y * y) >> 12) + cx;
    y = (x * y >> 11) + cy;
    x = next;
  }
  return steps;
}

static void fractal(int n, int *steps) {
#pragma acc parallel loop collapse(2) present(steps[0:n*n])
#pragma omp parallel for
  for (int row = 0; row < n; row++)
    for (int column = 0; column < n; column++)
      steps[row * n + column] = escape_time(row, column, n);
}

static void run_fractal(const char *name) {
  int n = small ? 401 : 3001, *steps = RANDOM(int, n * n, -1);
  MEASURE(copyout(steps[0:n*n]), fractal(n, steps), n * n,
                  steps[at] == escape_time(at / n, at % n, n));
  free(steps);
}

static void permute(int l, int m, int n, const double *restrict in, double *restrict out) {
#pragma acc parallel loop collapse(3) present(in[0:l*m*n], out[0:l*m*n])
#pragma omp parallel for
  for (int i = 0; i < l; i++)
    for (int j = 0; j < m; j++)
      for (int k = 0; k < n; k++)
        out[(k * m + j) * l + i] = in[(i * m + j) * n + k];
}

static void run_permute(const char *name) {
  int l = small ? 131 : 251, m = small ? 97 : 199, n = small ? 173 : 317, all = l * m * n;
  double *in = RANDOM(double, all, UNIT), *out = RANDOM(double, all, -1);
  MEASURE(copyin(in[0:all]) copyout(out[0:all]), permute(l, m, n, in, out), all,
                                    out[at] == in[(at % l * m + at / l % m) * n + at / l / m]);
  free(in), free(out);
}

static void normalise(int m, int n, const float *restrict in, float *restrict out) {
#pragma acc parallel loop present(in[0:m*n], out[0:m*n])
#pragma omp parallel for
  for (int i = 0; i < m; i++) {
    float sum = 0, top = 0;
#pragma acc loop reduction(+: sum) reduction(max: top)
    for (int j = 0; j < n; j++) {
      sum += in[i * n + j];
      top = fmaxf(top, in[i * n + j]);
    }
#pragma acc loop
    for (int j = 0; j < n; j++)
      out[i * n + j] = in[i * n + j] / sum + top;
  }
}

static double normalised(const float *row, int n, long j) {
  float top = 0;
  for (int k = 0; k < n; k++)
    top = fmaxf(top, row[k]);
  return row[j] / strided_sum(row, n, 1) + top;
}

static void run_normalise(const char *name) {
  int m = small ? 2003 : 30011, n = 777;
  float *in = RANDOM(float, m * n, UNIT), *out = RANDOM(float, m * n, -1);
  MEASURE(copyin(in[0:m*n]) copyout(out[0:m*n]), normalise(m, n, in, out), m * n,
                                    near(out[at], normalised(in + at / n * n, n, at % n), 1e-5));
  free(in), free(out);
}

struct particle {
  float place[3], speed[3];
  int cell;
};

static void particles(int n, const struct particle *restrict old, struct particle *restrict next) {
#pragma acc parallel loop present(old[0:n], next[0:n])
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    for (int d = 0; d < 3; d++) {
      next[i].speed[d] = 0.5f * old[i].speed[d];
      next[i].place[d] = old[i].place[d] + old[i].speed[d];
    }
    next[i].cell = (int)(16 * old[i].place[0]);
  }
}

static void run_particles(const char *name) {
  int n = small ? 300007 : 4000037;
  struct particle *old = (void *)RANDOM(float, 7L * n, UNIT),
                                        *next = (void *)RANDOM(float, 7L * n, 0);
  MEASURE(copyin(old[0:n]) copyout(next[0:n]), particles(n, old, next), n,
                                   next[at].place[2] == old[at].place[2] + old[at].speed[2] &&
                                       next[at].cell == (int)(16 * old[at].place[0]));
  free(old), free(next);
}

enum { FEATURES = 11 };
#pragma acc routine seq
static inline int nearest(const int *point, const int *centres, int count) {
  int best = 0, least = 1 << 30;
  for (int c = 0; c < count; c++) {
    int distance = 0;
    for (int f = 0; f < FEATURES; f++)
      distance += (point[f] - centres[c * FEATURES + f]) * (point[f] - centres[c * FEATURES + f]);
    if (distance < least)
      least = distance, best = c;
  }
  return best;
}

static void kmeans(int n, int count, const int *restrict points, const int *restrict centres,
                   int *restrict label) {
#pragma acc parallel loop present(points[0:n*FEATURES], centres[0:count*FEATURES], label[0:n])
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    label[i] = nearest(points + i * FEATURES, centres, count);
}

static void run_kmeans(const char *name) {
  int n = small ? 40009 : 1000003, count = 53;
  int *points = RANDOM(int, n * FEATURES, next_random() % 999), *label = RANDOM(int, n, -1);
  int *centres = RANDOM(int, count * FEATURES, next_random() % 999);
  MEASURE(copyin(points[0:n*FEATURES], centres[0:count*FEATURES])
                            copyout(label[0:n]), kmeans(n, count, points, centres, label), n,
                                    label[at] == nearest(points + at * FEATURES, centres, count));
  free(points), free(label), free(centres);
}

static long moments(int n, const short *sample) {
  long sum = 0, squares = 0;
  int top = 0;
#pragma acc parallel loop reduction(+: sum, squares) reduction(max: top) present(sample[0:n])
#pragma omp parallel for reduction(+: sum, squares) reduction(max: top)
  for (int i = 0; i < n; i++) {
    sum += sample[i];
    squares += sample[i] * sample[i];
    top = sample[i] > top ? sample[i] : top;
  }
  return sum + squares + top;
}

static void run_moments(const char *name) {
  int n = small ? 2000003 : 50000017;
  short *values = RANDOM(short, n, next_random() % 2000);
  long want = 1999;
  volatile long got;
  for (int i = 0; i < n; i++)
    want += values[i] * (values[i] + 1);
  MEASURE(copyin(values[0:n]), got = moments(n, values), 1, got == want && !at);
  free(values);
}

static void deposit(int n, const float *restrict place, int cells, double *restrict charge) {
#pragma acc parallel loop present(charge[0:cells])
  for (int c = 0; c < cells; c++)
    charge[c] = 0;
#pragma acc parallel loop present(place[0:n], charge[0:cells])
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
#pragma acc atomic
#pragma omp atomic
    charge[(int)place[i]] += place[i];
  }
}

static void run_deposit(const char *name) {
  int n = small ? 2000003 : 20000003, cells = 301;
  float *place = RANDOM(float, n, 300 * UNIT);
  double *charge = RANDOM(double, cells, -1), *want = RANDOM(double, cells, 0);
  for (int i = 0; i < n; i++)
    want[(int)place[i]] += place[i];
  MEASURE(copyin(place[0:n]) copyout(charge[0:cells]), deposit(n, place, cells, charge), cells,
                                     near(charge[at], want[at], 1e-9));
  free(place), free(charge), free(want);
}

/* A recurrence down each column. */
static void filter(int m, int n, const double *restrict in, double *restrict out) {
#pragma acc parallel loop present(in[0:m*n], out[0:m*n])
#pragma omp parallel for
  for (int j = 0; j < n; j++) {
    double state = 0;
    for (int i = 0; i < m; i++)
      out[i * n + j] = state = 0.9 * state + in[i * n + j];
  }
}

static void run_filter(const char *name) {
  int m = 389, n = small ? 3001 : 40009;
  double *in = RANDOM(double, m * n, UNIT), *out = RANDOM(double, m * n, -1);
  MEASURE(copyin(in[0:m*n])
                     copyout(out[0:m*n]), filter(m, n, in, out), m * n,
                             near(out[at], in[at] + (at < n ? 0 : 0.9 * out[at - n]), 1e-12));
  free(in), free(out);
}

int main(int argc, char **argv) {
  static const struct workload all[] = {
      {"nbody", run_nbody},
      {"heat3d", run_heat3d},
      {"spmv", run_spmv},
      {"colsum", run_colsum},
      {"blur", run_blur},
      {"dgemm", run_dgemm},
      {"minplus", run_minplus},
      {"options", run_options},
      {"fractal", run_fractal},
      {"permute", run_permute},
      {"normalise", run_normalise},
      {"particles", run_particles},
      {"kmeans", run_kmeans},
      {"moments", run_moments},
      {"deposit", run_deposit},
      {"filter", run_filter},
      {0},
  };
  return run_workloads(all, argc, argv);
}
