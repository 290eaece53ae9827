/* Regions that the program can or cannot tell the place of.  Each argument names one to run, and
   the program then prints a digest of its data.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include <openacc.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { N = 1000, ROW = 10, LARGE = 1 << 22 };
static int a[N], b[N], c[N], large[LARGE];
static volatile int count = N, many = 1 << 30, some = 400000;

#pragma acc routine seq
__attribute__((noinline)) static int digits(int value) {
  return value ? 1 + digits(value / 10) + digits(value / 1000) : 0;
}

#pragma acc routine seq
__attribute__((noinline)) static int is_away(int depth) {
  return depth ? is_away(depth - 1) * is_away(depth / 2) : acc_on_device(acc_device_not_host);
}

/* ---- These end the same wherever they run ---- */

static void implicit(int n) {
#pragma acc kernels
  for (int i = 0; i < n; i++)
    c[i] = a[i] + b[i];
}

static void clauses(int n) {
#pragma acc parallel loop copyin(a [0:n]) copy(b [0:n]) copyout(c [0:n])
  for (int i = 0; i < n; i++)
    c[i] = b[i] += a[i];
}

static void rows(int n) {
#pragma acc parallel loop copyin(a [0:n]) copyout(c [0:n / ROW])
  for (int i = 0; i < n / ROW; i++) {
    c[i] = 0;
    for (int j = 0; j < ROW; j++)
      c[i] += a[i * ROW + j];
  }
}

static void halves(int n) {
#pragma acc kernels copyout(c [0:n])
  {
    c[0] = 7;
    for (int i = 1; i < n / 2; i++)
      c[i] = 1;
    for (int i = n / 2; i < n; i++)
      c[i] = 2;
  }
}

static void reduced(int n) {
  int sum = 0;
#pragma acc parallel loop reduction(+ : sum)
  for (int i = 0; i < n; i++)
    sum += digits(a[i]);
  c[0] = sum;
#pragma acc wait
}

static void member(int n) {
  struct {
    int *values, length;
  } vector = {c, n};
#pragma acc kernels
  for (int i = 0; i < vector.length; i++)
    vector.values[i] = i;
}

static void streamed(int n) {
#pragma acc parallel loop
  for (int i = 0; i < n / N * LARGE; i++)
    large[i] += i;
}

/* ---- These could tell ---- */

static void written_copyin(int n) {
#pragma acc parallel loop copyin(a [0:n])
  for (int i = 0; i < n; i++)
    a[i] = 1;
}

static void written_create(int n) {
#pragma acc parallel loop create(b [0:n])
  for (int i = 0; i < n; i++)
    b[i] = 1;
}

static void second_clause(int n) {
#pragma acc parallel loop copy(a [0:n / 2]) copyin(a [n / 2:n / 2])
  for (int i = 0; i < n; i++)
    a[i] = 1;
}

static void aliased(int n) {
  int *inside = a + count / 2;
#pragma acc parallel loop copyin(a [0:n])
  for (int i = 0; i < n / 2; i++)
    inside[-b[i]] = 1;
}

static void short_copyout(int n) {
#pragma acc parallel loop copyout(c [0:n])
  for (int i = 1; i < n; i++)
    c[i] = 1;
}

static void guarded_copyout(int n) {
#pragma acc parallel loop copyout(c [0:n])
  for (int i = 0; i < n; i++)
    if (a[i] & 1)
      c[i] = 1;
}

static void read_copyout(int n) {
#pragma acc parallel loop copyout(c [0:n])
  for (int i = 0; i < n; i++)
    c[i] += 1;
}

static void written_member(int n) {
  struct {
    int *values;
  } vector = {c};
#pragma acc parallel loop copy(vector) copyin(vector.values [0:n])
  for (int i = 0; i < n; i++)
    vector.values[i] = 1;
}

static void snapshot(int n) {
  int *old = c;
#pragma acc serial firstprivate(old [0:n])
  for (int i = 1; i < n; i++)
    c[i] = old[i - 1];
}

static void zeroed(int n) {
#pragma acc parallel loop copyout(zero : c [0:n])
  for (int i = 0; i < n; i += 2)
    c[i] = 1;
}

static void asks(int n) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    c[i] = is_away(i % 3);
}

static void address(int n) {
  uintptr_t host = (uintptr_t)a;
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    c[i] = (uintptr_t)a == host;
}

static void device_pointer(int n) {
  int *p = c;
#pragma acc parallel loop deviceptr(p)
  for (int i = 0; i < n; i++)
    p[i] = 1;
}

static void queued(int n) {
#pragma acc parallel loop async
  for (int i = 0; i < n; i++)
    c[i] = 1;
#pragma acc wait
}

/* ---- What comes before a region ---- */

static void enter(int n) {
  acc_copyin(a, n * sizeof *a);
}

static void enter_end(int n) {
  acc_copyin(c + n / 2, n / 2 * sizeof *c);
}

static void init(int n) {
  (void)n;
  acc_init(acc_device_default);
}

static void through(int n, int *p) {
#pragma acc parallel loop
  for (int i = n / 2; i < n; i++)
    p[i] = 1;
}

static void pointer(int n) {
  through(n, c);
}

static void allocated(int n) {
  through(n, acc_malloc(n * sizeof(int)));
}

/* The cost model cannot know that the inner loop ends at once. */
static void search(int n, int limit) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    int found = a[i];
    for (int k = 0; k < limit; k++) {
      found = found * 3 + k;
      if (found >= b[i])
        break;
    }
    c[i] = found;
  }
}

static void heavy(int n) {
  search(n, many);
}

static void middling(int n) {
  search(n, some);
}

int main(int argc, char **argv) {
  // clang-format off
#define STEP(name) {#name, name}
  static const struct {
    const char *name;
    void (*run)(int n);
  } steps[] = {
      STEP(implicit), STEP(clauses), STEP(rows), STEP(halves), STEP(reduced), STEP(member),
      STEP(streamed), STEP(written_copyin), STEP(written_create), STEP(second_clause),
      STEP(short_copyout), STEP(guarded_copyout), STEP(read_copyout), STEP(written_member),
      STEP(snapshot), STEP(zeroed), STEP(asks), STEP(address), STEP(device_pointer), STEP(queued),
      STEP(enter), STEP(enter_end), STEP(init), STEP(pointer), STEP(allocated), STEP(heavy),
      STEP(middling), STEP(aliased)};
  // clang-format on
  for (int i = 0; i < N; i++) {
    a[i] = 3 * i;
    b[i] = -i;
    c[i] = i * i;
  }
  for (int given = 1; given < argc; given++)
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++)
      if (!strcmp(argv[given], steps[i].name))
        steps[i].run(count);
  unsigned digest = 0;
  for (int i = 0; i < N; i++)
    digest = ((digest * 31 + a[i]) * 31 + b[i]) * 31 + c[i] + large[i * (LARGE / N)];
  printf("%u\n", digest);
  return 0;
}
