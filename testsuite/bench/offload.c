/* Workloads of workloads.c as a program for the Xeon Phi has them, and a stream of chunks.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "common.h"

#define KEEP alloc_if(1) free_if(0)
#define REUSE alloc_if(0) free_if(0)
#define RELEASE alloc_if(0) free_if(1)

static void triad(long n, double *restrict a, const double *restrict b, const double *restrict c) {
#pragma offload target(mic) in(a, b, c : length(0) REUSE)
#pragma omp parallel for
  for (long i = 0; i < n; i++)
    a[i] = b[i] + 0.4 * c[i];
}

static void run_triad(const char *name) {
  long n = TRIAD_LENGTH;
  double *a = RANDOM(double, n, -1), *b = RANDOM(double, n, UNIT), *c = RANDOM(double, n, UNIT);
#pragma offload_transfer target(mic) in(a, b, c : length(n) KEEP)
  double ms = TIMED(triad(n, a, b, c));
#pragma offload_transfer target(mic) out(a : length(n) RELEASE) nocopy(b, c : RELEASE)
  report(name, ms, is_triad(n, a, b, c));
  free(a), free(b), free(c);
}

__attribute__((target(mic))) static void multiply(int n, const float *a, const float *b, float *c) {
#pragma omp parallel for collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

static void sgemm(int n, const float *a, const float *b, float *c) {
#pragma offload target(mic) in(a, b, c : length(0) REUSE)
  multiply(n, a, b, c);
}

static void run_sgemm(const char *name) {
  int n = SGEMM_SIDE, count = n * n;
  float *a = RANDOM(float, count, UNIT), *b = RANDOM(float, count, UNIT);
  float *c = RANDOM(float, count, -1);
#pragma offload_transfer target(mic) in(a, b, c : length(count) KEEP)
  double ms = TIMED(sgemm(n, a, b, c));
#pragma offload_transfer target(mic) out(c : length(count) RELEASE) nocopy(a, b : RELEASE)
  report(name, ms, is_product(n, a, b, c));
  free(a), free(b), free(c);
}

static double jacobi(int n, const double *restrict old, double *restrict next) {
  double error = 0;
#pragma offload target(mic) in(old, next : length(0) REUSE)
#pragma omp parallel for reduction(max : error)
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++) {
      next[i * n + j] = AVERAGE(old, i, j);
      error = fmax(error, fabs(next[i * n + j] - old[i * n + j]));
    }
  return error;
}

static void run_jacobi(const char *name) {
  int n = JACOBI_SIDE, count = n * n;
  double *old = RANDOM(double, count, UNIT), *next = RANDOM(double, count, -1);
  volatile double got;
#pragma offload_transfer target(mic) in(old, next : length(count) KEEP)
  double ms = TIMED(got = jacobi(n, old, next));
#pragma offload_transfer target(mic) out(next : length(count) RELEASE) nocopy(old : RELEASE)
  report(name, ms, is_jacobi_step(n, old, next, got));
  free(old), free(next);
}

/* A long array passes through two pairs of buffers.  On an H100 a chunk's kernel takes about as
   long as its two copies. */
enum { CHUNKS = 32, TURNS = 3200 };

__attribute__((target(mic))) static float settle(float x, int turns) {
  for (int turn = 0; turn < turns; turn++)
    x = 0.999F * x + 0.001F;
  return x;
}

__attribute__((target(mic))) static void settle_all(int n, const float *x, float *y, int turns) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    y[i] = settle(x[i], turns);
}

struct stream {
  int n, turns;
  float *source, *result, *x[2], *y[2];
};

static void blocking(const struct stream *s) {
  int n = s->n, turns = s->turns;
  float *source = s->source, *result = s->result, *x = s->x[0], *y = s->y[0];
  for (int at = 0; at < CHUNKS * n; at += n) {
#pragma offload_transfer target(mic : 0) in(source [at:n] : into(x [0:n]) REUSE)
#pragma offload target(mic : 0) in(x, y : length(0) REUSE)
    settle_all(n, x, y, turns);
#pragma offload_transfer target(mic : 0) out(y [0:n] : into(result [at:n]) REUSE)
  }
}

static void start_upload(const struct stream *s, int chunk) {
  int n = s->n;
  float *source = s->source, *x = s->x[chunk % 2];
#pragma offload_transfer target(mic : 0) in(source [chunk * n:n] : into(x [0:n]) REUSE) signal(x)
}

static void buffered(const struct stream *s) {
  int n = s->n, turns = s->turns;
  float *result = s->result;
  start_upload(s, 0);
  for (int chunk = 0; chunk < CHUNKS; chunk++) {
    float *x = s->x[chunk % 2], *y = s->y[chunk % 2];
    if (chunk + 1 < CHUNKS)
      start_upload(s, chunk + 1);
    if (chunk >= 2) {
#pragma offload_wait target(mic : 0) wait(y)
    }
#pragma offload target(mic : 0) in(x, y : length(0) REUSE)wait(x)
    settle_all(n, x, y, turns);
#pragma offload_transfer target(mic : 0) out(y [0:n] : into(result [chunk * n:n]) REUSE) signal(y)
  }
#pragma offload_wait target(mic : 0) wait(s->y[0], s->y[1])
}

static void run_stream(const char *name) {
  int n = small ? 1 << 16 : 1 << 23, total = CHUNKS * n, ok = 1;
  struct stream s = {n, small ? TURNS / 100 : TURNS,
                     RANDOM(float, total, UNIT), RANDOM(float, total, -1)};
  for (int side = 0; side < 2; side++) {
    float *x = s.x[side] = malloc(n * sizeof *x), *y = s.y[side] = malloc(n * sizeof *y);
#pragma offload_transfer target(mic : 0) nocopy(x, y : length(n) KEEP)
  }
  void (*run)(const struct stream *) = strcmp(name, "blocking") ? buffered : blocking;
  double ms = TIMED(run(&s));
  for (int i = 0; i < total; i += 4099)
    ok &= near(s.result[i], settle(s.source[i], s.turns), 1e-3);
  report(name, ms, ok);
  for (int side = 0; side < 2; side++) {
    float *x = s.x[side], *y = s.y[side];
#pragma offload_transfer target(mic : 0) nocopy(x, y : RELEASE)
    free(x), free(y);
  }
  free(s.source), free(s.result);
}

int main(int argc, char **argv) {
  static const struct workload all[] = {
      {"triad", run_triad},     {"sgemm", run_sgemm},     {"jacobi", run_jacobi},
      {"blocking", run_stream}, {"buffered", run_stream}, {0},
  };
  return run_workloads(all, argc, argv);
}
