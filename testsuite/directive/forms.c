/* Directives in macros, in odd places and beside other pragmas.  None may be lost. */
/* { dg-languages c c++ } */
/* { dg-launches 17 } */
#include "check.h"

#define N 12
#define STRING(...) #__VA_ARGS__
#define ACC(...) _Pragma(STRING(acc __VA_ARGS__))
#define ALL(i) ACC(parallel loop copy(a[0:N])) for (i = 0; i < N; i++)
#define TWICE(statement) do { statement; statement; } while (0)
#define SAME(...) __VA_ARGS__
#define CLAUSES gang vector(32), pcopy(a)

#if _OPENACC != 202211
#error "_OPENACC is wrong"
#endif

static int a[N];

static void expect(int value) {
  int i;
  for (i = 0; i < N; i++)
    CHECK_EQUAL(a[i], value);
}

static void in_macros(void) {
  int i;
  ALL(i) a[i]++;
  TWICE(ALL(i) a[i]++);
  SAME(
#pragma acc parallel loop CLAUSES
      for (i = 0; i < N; i++) a[i]++;
  )
  _Pragma("acc data copy(a)") _Pragma("acc kernels loop") for (i = 0; i < N; i++) a[i]++;
  ACC(wait) ACC(wait(1) async)
  _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wunused-variable\"")
  { int unused; }
  _Pragma("GCC diagnostic pop")
  expect(5);
}

static void without_braces(int yes) {
#ifndef __cplusplus
  register
#endif
  int i, round;
  if (!yes)
#pragma acc parallel loop private(i)
    for (i = 0; i < N; i++)
      a[i] = -1;
  else
#pragma acc parallel loop
    for (i = 0; i < N; i++)
      a[i]++;
  for (round = 0; round < 2; round++)
    ALL(i) a[i]++;
  switch (yes) {
  case 1:
#pragma acc wait
    ALL(i) a[i]++;
    break;
  default:
    abort();
  }
  expect(9);
}

static void spelling(void) {
  int i;
	#	pragma	acc	parallel /* a comment
	   that goes on */ loop \
      co\
py(a<:0:N:>) present_or_copyin(a),

#define STEP 1
#if STEP
  for (i = 0; i < N; i++)
#endif
    a[i] += STEP;
#pragma acc parallel loop if(STEP)
#undef STEP
#define STEP 0
  for (i = 0; i < N; i++) {
#pragma acc cache(readonly: a[i:1])
    a[i] += 1 + STEP;
  }
  expect(11);
}

/* With -fopenmp, OpenACC still gets these loops. */
static void beside_other_pragmas(void) {
  int i, j, sum = 0;
#pragma GCC ivdep
#pragma acc parallel loop
#pragma GCC unroll 2
  for (i = 0; i < N; i++)
    a[i]++;
  _Pragma("GCC ivdep") ALL(i) a[i]++;
#ifdef _OPENMP
#pragma omp parallel for collapse(2)
#endif
#pragma acc parallel loop collapse(2)
  for (i = 0; i < N / 2; i++)
    for (j = 0; j < 2; j++)
      a[2 * i + j]++;
#pragma acc parallel loop copy(sum)
#ifdef _OPENMP
#pragma omp parallel for simd
#endif
  for (i = 0; i < N; i++) {
#ifdef _OPENMP
#pragma omp atomic
#endif
#pragma acc atomic
    sum += ++a[i];
  }
#ifdef _OPENMP
  _Pragma("omp parallel for")
#endif
  ALL(i) a[i]++;
#ifdef _OPENMP
#pragma omp parallel num_threads(1) default(none) shared(a, i)
#endif
  ALL(i) a[i]++;
  CHECK_EQUAL(sum, 15 * N);
  expect(17);
}

int main(void) {
  in_macros();
  without_braces(1);
  spelling();
  beside_other_pragmas();
  return 0;
}
