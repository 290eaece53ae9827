/* What analysis decides, and that the answer is the serial one either way. */
/* { dg-oracle } */
/* { dg-option-sets -O0 } */
#include "check.h"

enum { N = 37 };
static int a[N * N], b[N * N];

static void rows_of_any_length(int *p, int m, int n, int stride) {
#pragma acc kernels copy(p[0:N * N])
  for (int i = 0; i < m; i++) /* { dg-info "^ *@LINE@, Loop is parallelizable" } */
    for (int j = 0; j < n; j++)
      p[i * stride + j] = p[i * stride + j] * 3 % 101 + i;
}

static void windows(int *p, int to, int from, int n) {
#pragma acc kernels copy(p[0:N * N])
  for (int i = 0; i < n; i++) /* { dg-info "^ *@LINE@, Loop is parallelizable" } */
    p[to + i] = p[from + i] + 1;
}

static void wrapping(int *p, unsigned start, unsigned n) {
#pragma acc kernels copy(p[0:N * N])
  for (unsigned i = 0; i < n; i++) /* { dg-info "^ *@LINE@, Loop is parallelizable" } */
    p[start + i] += i;
}

static void elimination(int *p, int n) {
#pragma acc kernels copy(p[0:n * n])
  for (int k = 0; k < n; k++)     /* { dg-info "^ *@LINE@, Loop carried dependence of p" } */
    for (int i = k + 1; i < n; i++) /* { dg-info "^ *@LINE@, Loop is parallelizable" } */
      for (int j = k + 1; j < n; j++)
        p[i * n + j] = (p[i * n + j] + p[i * n + k] * p[k * n + j]) % 101;
}

static void scalars(void) {
  int last = -1, place = -1, top = -1, running = 0;
#pragma acc kernels
  {
    for (int i = 0; i < N * N; i++) /* { dg-info "^ *@LINE@, Loop is parallelizable" } */
      if (a[i] % 5 == 0)
        last = i;
    for (int i = 0; i < N * N; i++) /* { dg-info "^ *@LINE@, Loop carried scalar dependence" } */
      if (a[i] > top)
        top = a[i], place = i;
    for (int i = 0; i < N * N; i++) /* { dg-info "^ *@LINE@, Loop carried scalar dependence for running" } */
      b[i] = running += a[i];
  }
  SHOW(last), SHOW(place), SHOW(top), SHOW(running);
  SHOW_ALL(int, b);
}

int length;
static void global_bound(int *p) {
#pragma acc kernels
  for (int i = 0; i < length; i++) /* { dg-info "^ *@LINE@, Loop is parallelizable" } */
    p[i] = i;
}

struct {
  int *to_b;
} holder = {b};
static void global_bound_and_hidden_pointer(int *p) {
#pragma acc kernels copy(p[0:length], b) copyin(holder, holder.to_b[0:length])
  for (int i = 0; i < length - 1; i++)
    p[i] = b[i + 1], b[i + 1] = holder.to_b[i] + 1;
}

/* The load is forwarded, and the `continue` is too deep to become an `else`. */
static void skipped_rows(int n) {
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    b[i * N] = i;
    b[i * N + 1] += b[i * N];
    if (a[i] % 2) {
      for (int j = 2; j < n; j++)
        b[i * N + j]++;
      if (a[i] % 3)
        continue;
    }
    b[i * N + 2] += 5;
  }
  SHOW_ALL(int, b);
}

static void own_write_is_seen(int n, int *set, const int *place, int *out) {
#pragma acc parallel loop copy(set[0:n], out[0:N]) copyin(place[0:1])
  for (int i = 0; i < n; i++) {
    set[i] = 5;
    out[*place + i] = -1;
  }
}

/* Inside one row, a pointer and its own earlier value are different places. */
static void stepping_pointer(int *rows, int steps) {
#pragma acc parallel loop copy(rows[0:N * N])
  for (int i = 0; i < N; i++) {
    int *next = rows + i * N;
    for (int step = 0; step < steps; step++) {
      int *before = next;
      next += 1 + (*next & 1);
      for (int j = 0; j < 20; j++)
        next[j] = before[j] + 1;
    }
  }
}

static void reduced_element(int n, const double *values, int *counts, int which) {
#pragma acc parallel loop reduction(+:counts[which])
  for (int i = 0; i < n; i++)
    if (values[i] > 0.5)
      counts[which] += 1;
}

static void broken_promise(void) {
#pragma acc parallel loop
  for (int i = 1; i < N * N; i++) /* { dg-warning "marked independent.* through 'b'" } */
    b[i] = (b[i - 1] + a[i]) % 1000;
  SHOW_ALL(int, b);
}

#define TERM(at) p[i * 128 + at] += p[i * 128 + (at + 77) % 128] % 7;
#define TERMS_4(at) TERM(at) TERM(at + 1) TERM(at + 2) TERM(at + 3)
#define TERMS_16(at) TERMS_4(at) TERMS_4(at + 4) TERMS_4(at + 8) TERMS_4(at + 12)
#define TERMS_64(at) TERMS_16(at) TERMS_16(at + 16) TERMS_16(at + 32) TERMS_16(at + 48)

static void past_the_budget(int *p, int rows) {
#pragma acc kernels copy(p[0:N * N])
  for (int i = 0; i < rows; i++) { /* { dg-info "^ *@LINE@, Too many accesses to compare" } */
    TERMS_64(0)
  }
}

int main(void) {
  FILL_ALL(int, a, random_below(100));
  static const int strides[] = {N, 20, 19, 1, 0};
  for (size_t s = 0; s < COUNT(strides); s++)
    rows_of_any_length(a, N, 20, strides[s]);
  rows_of_any_length(a + 0, 0, 20, N);
  windows(a, 500, 0, 500), windows(a, 499, 0, 500), windows(a, 0, 1, 900), windows(a, 3, 3, 900);
  wrapping(a, 5, 1000);
  elimination(a, N);
  past_the_budget(a, N * N / 128);
  SHOW_ALL(int, a);
  scalars();
  skipped_rows(N);
  broken_promise();
  length = N;
  global_bound(b);
  SHOW_ALL(int, b);
  length = N * N;
  global_bound_and_hidden_pointer(a);
  SHOW_ALL(int, b);
  length = 1;
  global_bound(&length);
  SHOW(length);
  stepping_pointer(a, 5);
  SHOW_ALL(int, a);
  reduced_element(3, (const double[]){1, 0, 2}, b, 7);
  own_write_is_seen(1, &length, &length, b);
  SHOW_ALL(int, b);
}
