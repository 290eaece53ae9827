/* Reductions over a whole array, a variable-length array, a subarray behind a pointer
   and one array element work element by element and fold in the starting values.
   Elements outside the named part keep their values. */
#include <stdio.h>
#include <stdlib.h>

enum { N = 6000, BINS = 12 };

static int key(int i) {
  return (i * 37 + i / 11) % BINS;
}

int main(void) {
  static int keys[N];
  int width = BINS, bad = 0;
  int count[BINS], want_count[BINS], top[width], want_top[BINS];
  long *weight = malloc((BINS + 4) * sizeof *weight), want_weight[BINS + 4];
  int tally[3] = {7, 8, 9}, want_odd = 8, slot = 1;

  for (int b = 0; b < BINS; b++) {
    count[b] = want_count[b] = b;
    top[b] = want_top[b] = b == 3 ? 2 * N : -1;
  }
  for (int b = 0; b < BINS + 4; b++)
    weight[b] = want_weight[b] = 100 + b;
  for (int i = 0; i < N; i++) {
    int k = keys[i] = key(i);
    want_count[k]++;
    want_weight[2 + k] += i;
    want_odd += k & 1;
    if (i > want_top[k])
      want_top[k] = i;
  }

#pragma acc data copyin(keys)
  {
#pragma acc parallel loop reduction(+:count)
    for (int i = 0; i < N; i++)
      count[keys[i]]++;
#pragma acc parallel loop reduction(max:top)
    for (int i = 0; i < N; i++)
      top[keys[i]] = i > top[keys[i]] ? i : top[keys[i]];
#pragma acc parallel loop reduction(+:weight[2:width])
    for (int i = 0; i < N; i++)
      weight[2 + keys[i]] += i;
#pragma acc parallel loop reduction(+:tally[slot])
    for (int i = 0; i < N; i++)
      tally[slot] += keys[i] & 1;
  }

  for (int b = 0; b < BINS; b++)
    bad += count[b] != want_count[b] || top[b] != want_top[b];
  for (int b = 0; b < BINS + 4; b++)
    bad += weight[b] != want_weight[b];
  bad += tally[0] != 7 || tally[1] != want_odd || tally[2] != 9;
  free(weight);
  puts(bad ? "wrong" : "ok");
  return bad != 0;
}
/* { dg-stdout "^ok$" } */
