/* Reductions whose loops could not simply work on a private copy of what the clause names. */
/* { dg-languages c c++ } */
/* { dg-option-sets -O0 "-O2 -g" "-O1 -fsanitize=undefined" } */
#include "check.h"

enum { N = 3000, M = 8 };
static long global_total;

static void add_to_global(int value) {
  global_total += value;
}

static void neighbours(void) {
  long a[4] = {0, 5, 0, 7};
#pragma acc parallel loop reduction(+ : a[0]) copy(a)
  for (int i = 0; i < N; i++)
    a[0] += a[1];
#pragma acc parallel loop reduction(+ : a[2:1]) copy(a)
  for (int i = 0; i < N; i++)
    a[2] += a[3];
  CHECK(a[0] == 5 * N && a[1] == 5 && a[2] == 7 * N && a[3] == 7);
}

static void elements_and_members(void) {
  long y[M] = {0};
  struct {
    long sum;
    int largest;
  } s = {1, 0};
#pragma acc parallel loop gang
  for (int i = 0; i < M; i++) {
#pragma acc loop vector reduction(+ : y[i])
    for (int j = 0; j < N; j++)
      y[i] += i;
  }
  CHECK_EACH(i, M, y, i * N);
#pragma acc parallel loop reduction(+ : s.sum) reduction(max : s.largest)
  for (int i = 0; i < N; i++) {
    s.sum += i;
    s.largest = i > s.largest ? i : s.largest;
  }
  CHECK(s.sum == 1 + N * (N - 1) / 2 && s.largest == N - 1);
}

static void in_callee(void) {
#pragma acc parallel loop reduction(+ : global_total)
  for (int i = 0; i < N; i++)
    add_to_global(2);
  CHECK_EQUAL(global_total, 2 * N);
}

static void inherited(void) {
  long sum = 3, count[M] = {0};
#pragma acc parallel reduction(+ : sum, count)
#pragma acc loop gang
  for (int i = 0; i < 50; i++) {
#pragma acc loop vector
    for (int j = 0; j < 10 * M; j++) {
      sum += 2;
      count[j % M]++;
    }
  }
  CHECK_EQUAL(sum, 3 + 1000 * M);
  CHECK_EACH(i, M, count, 500);
}

static void collapsed(void) {
  long count[M + 2] = {0}, *part = count, sum = 0, weight;
#pragma acc parallel loop collapse(force : 2) private(weight) reduction(+ : part[2:M], sum)
  for (int i = 0; i < 40; i++) {
    weight = i % 2;
    sum += 1;
    for (int j = 0; j < 3 * M; j++)
      part[2 + j % M] += weight;
  }
  CHECK_EQUAL(sum, 40);
  CHECK_EACH(i, M + 2, count, i < 2 ? 0 : 60);
}

static void with_atomic(void) {
  int total = 0;
#pragma acc parallel loop reduction(+ : total)
  for (int i = 0; i < N; i++) {
#pragma acc atomic
    total += 2;
  }
  CHECK_EQUAL(total, 2 * N);
}

#pragma acc routine vector
static long row_sum(int row) {
  long sum = 0;
  int j, pair[2];
#pragma acc loop vector private(pair) reduction(+ : sum)
  for (j = 0; j < 100; j++) {
    pair[j & 1] = row;
    pair[~j & 1] = 1;
    sum += pair[0] + pair[1];
  }
  return sum;
}

static void orphaned(void) {
  long y[M];
#pragma acc parallel loop gang copyout(y)
  for (int i = 0; i < M; i++)
    y[i] = row_sum(i);
  CHECK_EACH(i, M, y, 100 * (i + 1));
  CHECK_EQUAL(row_sum(4), 500);
}

int main(void) {
  neighbours();
  elements_and_members();
  in_callee();
  inherited();
  collapsed();
  with_atomic();
  orphaned();
}
