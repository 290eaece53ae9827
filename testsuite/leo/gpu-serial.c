/* Serial code between kernels: long loops, the heap, the C library and other files.
   { dg-options "-fopenmp" }
   { dg-devices separate }
   { dg-additional-sources support/gpu-library.c }
   { dg-stdout "^before 3 of 200000$" }
   { dg-stdout "^after: x=7$" } */
#include "check.h"
#include "support/gpu-library.h"
#include <omp.h>
#include <string.h>
#include <sys/time.h>

enum { N = 200000 };

__attribute__((target(mic))) static unsigned scramble(unsigned value) {
  return value * 1664525U + 1013904223U;
}

/* A recurrence is one lane's work only while it is short. */
static void recurrence(unsigned *values, int n) {
  int steps = 0;
#pragma offload target(mic) out(values : length(n))
  {
#pragma omp parallel for
    for (int i = 0; i < n; i++)
      values[i] = i;
    for (int i = 1; i < n; i++)
      values[i] += scramble(values[i - 1]);
#pragma omp parallel for
    for (int i = 0; i < n; i++)
      values[i] ^= 5;
    while (steps < n && values[steps] % 7)
      steps++;
  }
  unsigned value = 0;
  CHECK_EACH(i, n, values, (value = i ? i + scramble(value) : 0) ^ 5);
  int want = 0;
  while (want < n && values[want] % 7)
    want++;
  CHECK_EQUAL(steps, want);
}

/* With no directive, a sum keeps its order. */
static void ordered_sum(void) {
  static float terms[N];
  float sum = 0, want = 0;
  FILL(i, N, terms, (float)random_unit());
#pragma offload target(mic) in(terms)
  for (int i = 0; i < N; i++)
    sum += terms[i];
  for (int i = 0; i < N; i++)
    want += terms[i];
  CHECK_EQUAL(sum, want);
}

static void heap(void) {
  uintptr_t kept = 0;
  long sum = 0;
#pragma offload target(mic)
  {
    int *numbers = calloc(N, sizeof *numbers);
#pragma omp parallel for
    for (int i = 0; i < N / 2; i++)
      numbers[i] += i;
    numbers = realloc(numbers, 2 * N * sizeof *numbers);
    memcpy(numbers + N, numbers, N * sizeof *numbers);
    memmove(numbers + 1, numbers, (2 * N - 1) * sizeof *numbers);
    memset(numbers + N - 1000, 0, 1000 * sizeof *numbers);
    kept = (uintptr_t)numbers;
  }
#pragma offload target(mic)
  {
    int *numbers = (int *)kept;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < 2 * N; i++)
      sum += numbers[i];
    free(numbers);
  }
  CHECK_EQUAL(sum, (long)(N / 2) * (N / 2 - 1));
}

static void library(unsigned *values) {
  char text[16] = "";
  double elapsed = -1;
  values[3] = 3;
#pragma offload target(mic) inout(values : length(N))
  {
    struct timeval start;
    gettimeofday(&start, NULL);
    elapsed = -omp_get_wtime();
    printf("before %u of %d\n", values[3], N);
#pragma omp parallel for
    for (int i = 0; i < N; i++)
      values[i] = 7;
    elapsed += omp_get_wtime();
    snprintf(text, sizeof text, "x=%u", values[N - 1]);
    fprintf(stdout, "after: %s\n", text);
    fflush(stdout);
    values[0] = start.tv_sec > 0;
  }
  CHECK(elapsed >= 0 && !strcmp(text, "x=7") && values[0] == 1);
}

static void other_file(void) {
  static double x[N];
  double norm = 0;
  int calls = 0;
#pragma offload target(mic) out(x)
  {
    for (int round = 0; round < 3; round++)
      fill_with(x, N, (struct line){round, 0.5});
#pragma omp parallel for
    for (int i = 0; i < N; i++)
      x[i] = doubled(x[i]);
    norm = total(x, N);
    calls = call_count();
  }
  CHECK_EACH(i, N, x, 2 * (2 + 0.5 * (double)i + 100));
  CHECK_EQUAL(norm, 204.0 * N + (double)N * (N - 1) / 2);
  CHECK_EQUAL(calls, 3);
}

int main(void) {
  static unsigned values[N];
  recurrence(values, 50);
  recurrence(values, N);
  ordered_sum();
  heap();
  library(values);
  other_file();
  return 0;
}
