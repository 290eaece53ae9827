/* A serial loop names the accesses that conflict and a fix; and with that fix it is parallel. */
/* { dg-do compile } */
/* { dg-languages c c++ } */
#include <stdio.h>

void distances(int n, float *a, float *b) {
#pragma acc kernels
  {
    /* { dg-info { @LINE+3@, Loop carried dependence of a-> prevents parallelization$} } */
    /* { dg-info {a\[i\] is written at line @LINE+3@ and a\[i - 1\] is read at line @LINE+3@: the same element, 1 iteration later} } */
    /* { dg-info {a\[i \+ 2\] is read at line @LINE+4@: the same element, 2 iterations earlier} } */
    for (int i = 1; i < n; i++)
      a[i] = a[i - 1] + 1;
    for (int i = 0; i < n; i++)
      a[i] = a[i + 2];
    for (int i = 0; i < n; i++) /* { dg-info { @LINE@, Loop is parallelizable} } */
      b[i] = a[i + 2];
  }
}

void histogram(int n, const int *key, int *count) {
#pragma acc kernels copy(count[0:256])
  {
    /* { dg-info {count\[key\[i\]\] is updated at line @LINE+3@; a subscript is not linear} } */
    /* { dg-info {Fix: put #pragma acc atomic before line @LINE+2@ } } */
    for (int i = 0; i < n; i++)
      count[key[i]]++;
  }
#pragma acc kernels copy(count[0:256]) copyin(key[0:n])
  for (int i = 0; i < n; i++) { /* { dg-info { @LINE@, Loop is parallelizable} } */
#pragma acc atomic
    count[key[i]]++;
  }
  /* { dg-info {Taken on trust: .* the same count\[key\[i\]\] at line @LINE+3@, it needs #pragma acc atomic} } */
#pragma acc parallel loop copy(count[0:256])
  for (int i = 0; i < n; i++)
    count[key[i]] += 2;
  /* { dg-no-info {Taken on trust: .* line @LINE+4@} } */
  /* { dg-info {Generating reduction\(\+:count\[:\]\) in private copies} } */
#pragma acc parallel loop reduction(+ : count[0:256])
  for (int i = 0; i < n; i++)
    count[key[i]] += 2;
}

void scratch(int n, float *a, const int *pick) {
  float powers[16];
  /* { dg-info { @LINE+3@, Parallelization would require privatization of array powers\[:\]} } */
  /* { dg-info {Fix: .* add private\(powers\)} } */
#pragma acc kernels
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < 16; j++)
      powers[j] = a[i] * (float)j;
    a[i] = powers[pick[i]];
  }
#pragma acc kernels loop private(powers)
  for (int i = 0; i < n; i++) { /* { dg-info { @LINE@, Loop is parallelizable} } */
    for (int j = 0; j < 16; j++)
      powers[j] = a[i] * (float)j;
    a[i] = powers[pick[i]];
  }
}

void pointers(int n, float **rows, float *to, const float *from, const int *order) {
  /* { dg-info { @LINE+3@, Complex loop carried dependence of rows->-> prevents} } */
  /* { dg-info {rows\[i\]\[j\] is written at line @LINE+4@, through a pointer that each iteration} } */
#pragma acc kernels present(rows)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      rows[i][j] = 0;

  /* { dg-info { @LINE+3@, Complex loop carried dependence of to->,from-> prevents} } */
  /* { dg-info {Fix: if they never do, declare to and from restrict} } */
#pragma acc kernels deviceptr(to, from, order)
  for (int i = 0; i < n; i++)
    to[i] = from[order[i]];
}

void restricted(int n, float *__restrict to, const float *__restrict from, const int *order) {
#pragma acc kernels deviceptr(to, from, order)
  for (int i = 0; i < n; i++) /* { dg-info { @LINE@, Loop is parallelizable} } */
    to[i] = from[order[i]];
}

int scalars(int n, float *a, float *kept) {
  float smooth = 0, best = 0;
  int used = 0, place = 0;
#pragma acc kernels copy(a[0:n], kept[0:n])
  {
    /* { dg-info { @LINE+2@, Loop carried scalar dependence for smooth at line @LINE+3@} } */
    /* { dg-info {smooth is set at line @LINE+3@ and read by a later iteration at line @LINE+2@} } */
    for (int i = 0; i < n; i++) {
      a[i] += smooth;
      smooth = a[i] / 2;
    }
    /* { dg-info {Fix: compute used from .* use #pragma acc atomic capture} } */
    for (int i = 0; i < n; i++)
      if (a[i] > 0)
        kept[used++] = a[i];
    /* { dg-info {Fix: for the place of a maximum} } */
    for (int i = 0; i < n; i++)
      if (a[i] > best) {
        best = a[i];
        place = i;
      }
  }
  return used + place;
}

int place_of_reduced_maximum(int n, const float *a) {
  float best = 0;
  int place = 0;
  /* { dg-info { @LINE+2@, Scalar last value needed after loop for place at line @LINE+3@} } */
#pragma acc kernels loop reduction(max : best)
  for (int i = 0; i < n; i++)
    if (a[i] > best) {
      best = a[i];
      place = i;
    }
  return place;
}

void signals(int n, volatile int *flags) {
  /* { dg-info {flags\[i\] is written at line @LINE+3@, and volatile accesses are kept in order} } */
#pragma acc kernels
  for (int i = 0; i < n; i++)
    flags[i] = 1;
}

void one_element(int n, float *a) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    /* { dg-info {Every iteration updates a\[i\] at line @LINE+2@, and not just as a reduction} } */
    for (int j = 0; j < 4; j++)
      a[i] += a[i] * (float)j;
}

int control(int n, const float *a) {
  int found = -1;
#pragma acc kernels copyin(a[0:n])
  {
    /* { dg-info { @LINE+2@, Loop not vectorized/parallelized: potential early exits} } */
    /* { dg-info {Line @LINE+2@ may leave it early} } */
    for (int i = 0; i < n; i++)
      if (a[i] == 3) {
        found = i;
        break;
      }
    /* { dg-info { @LINE+1@, Loop not vectorized/parallelized: not countable} } */
    for (int i = 1; i < n; i *= 2)
      found += (int)a[i];
    /* { dg-info {printf is called at line @LINE+2@} } */
    for (int i = 0; i < n; i++)
      printf("%f\n", a[i]);
  }
  return found;
}
