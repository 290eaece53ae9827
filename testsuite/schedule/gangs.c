/* What a program can see of its gangs. */
/* { dg-devices threaded } */
#include "check.h"

enum { N = 1009, BINS = 7 };
static int key[N], out[N];

static void counted_gangs(int gangs) {
  int arrivals = 0, sum = 5;
#pragma acc parallel num_gangs(gangs) copy(arrivals) reduction(+: sum)
  {
#pragma acc atomic
    arrivals++;
    sum += 3;
#pragma acc loop gang
    for (int i = 0; i < N; i++)
      out[i] += gangs;
  }
  CHECK_EQUAL(arrivals, gangs);
  CHECK_EQUAL(sum, 5 + 3 * gangs);
}

/* The array lasts through a gang's iterations, however many gangs there are. */
static void gathered_per_gang(void) {
  int total[BINS] = {0}, wanted[BINS] = {0};
#pragma acc parallel
  {
    int own[BINS] = {0};
#pragma acc loop
    for (int i = 0; i < N; i++)
      own[key[i]]++;
    for (int b = 0; b < BINS; b++) {
#pragma acc atomic
      total[b] += own[b];
    }
  }
  for (int i = 0; i < N; i++)
    wanted[key[i]]++;
  CHECK_ARRAYS(total, wanted, BINS);
}

/* Several gangs would race for the totals. */
static void gathered_without_atomics(void) {
  int total[BINS] = {0}, wanted[BINS] = {0};
#pragma acc parallel
  {
    int own[BINS] = {0};
#pragma acc loop
    for (int i = 0; i < N; i++)
      own[key[i]]++;
    for (int b = 0; b < BINS; b++)
      total[b] = own[b];
  }
  for (int i = 0; i < N; i++)
    wanted[key[i]]++;
  CHECK_ARRAYS(total, wanted, BINS);
}

static void scratch_for_each_iteration(void) {
  int scratch[BINS] = {10, 20, 30, 40, 50, 60, 70};
#pragma acc parallel firstprivate(scratch)
#pragma acc loop gang
  for (int i = 0; i < N; i++) {
    for (int b = 1; b < BINS; b++)
      scratch[b] = scratch[b - 1] + i;
    out[i] = scratch[key[i]];
  }
  CHECK_EACH(i, N, out, 10 + key[i] * i);
  CHECK_EQUAL(scratch[1], 20);
}

static void scratch_through_pointers(int steps) {
  int one[BINS], other[BINS];
#pragma acc parallel private(one, other)
#pragma acc loop gang
  for (int i = 0; i < N; i++) {
    int *now = one, *next = other;
    now[key[i]] = i;
    for (int s = 0; s < steps; s++) {
      next[key[i]] = now[key[i]] + 1;
      int *spare = now;
      now = next, next = spare;
    }
    out[i] = now[key[i]];
  }
  CHECK_EACH(i, N, out, i + steps);

#pragma acc parallel private(one, other)
  {
    int *chosen = steps % 2 ? one : other;
#pragma acc loop gang
    for (int i = 0; i < N; i++) {
      for (int b = 0; b < BINS; b++)
        chosen[b] = i * b;
      out[i] = chosen[key[i]];
    }
  }
  CHECK_EACH(i, N, out, i * key[i]);

#pragma acc parallel private(one, other)
  {
    int *rows[] = {one, other};
#pragma acc loop gang
    for (int i = 0; i < N; i++) {
      rows[0][key[i]] = i;
      for (int s = 0; s < steps; s++)
        rows[~s & 1][key[i]] = rows[s & 1][key[i]] + 2;
      out[i] = rows[steps & 1][key[i]];
    }
  }
  CHECK_EACH(i, N, out, i + 2 * steps);
}

int main(void) {
  FILL(i, N, key, random_below(BINS));
  counted_gangs(1);
  counted_gangs(13);
  CHECK_EACH(i, N, out, 14);
  gathered_per_gang();
  gathered_without_atomics();
  scratch_for_each_iteration();
  scratch_through_pointers(9);
}
