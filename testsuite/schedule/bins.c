/* Atomic updates go to private bins when they are few, and stay right when they are not. */
/* { dg-also-on host } */
/* { dg-devices threaded } */
/* { dg-option-sets -O2 } */
/* { dg-oclgrind } */
/* { dg-info "OpenCL code: Atomic updates of count go to private copies" } */
/* { dg-info "Multicore code: Atomic updates of weight go to private copies" } */
#include "check.h"

static void tally(int n, const int *key, int bins, int *count, double *weight, int offload) {
#pragma acc parallel loop copyin(key[0:n]) copy(count[0:bins], weight[0:bins]) if (offload)
  for (int i = 0; i < n; i++) {
#pragma acc atomic
    count[key[i]]++;
#pragma acc atomic
    weight[key[i]] += i % 5;
  }
}

/* Each iteration must see its own update through the other name. */
static void aliased(int n, int *count, const int *same, int *seen) {
#pragma acc parallel loop copy(count[0:n]) copyin(same[0:n]) copyout(seen[0:n])
  for (int i = 0; i < n; i++) {
    for (int turn = 0; turn < 50; turn++) {
#pragma acc atomic
      count[i] += 2;
    }
    seen[i] = same[i];
  }
}

int main(void) {
  enum { MOST = 300007 };
  static int key[MOST], count[2][MOST];
  static double weight[2][MOST];
  static const int shapes[][2] = {{0, 1},     {1, 1},        {1031, 3},
                                  {601, 599}, {90001, 1021}, {MOST, MOST}};
  for (int s = 0; s < problem_size(COUNT(shapes), 4); s++) {
    int n = shapes[s][0], bins = shapes[s][1];
    FILL(i, n, key, random_below(bins));
    for (int offload = 0; offload < 2; offload++)
      tally(n, key, bins, count[offload], weight[offload], offload);
    CHECK_ARRAYS(count[1], count[0], bins + 1 < MOST ? bins + 1 : MOST);
    CHECK_ARRAYS(weight[1], weight[0], bins);
  }
  FILL(i, 100, key, (int)i);
  aliased(100, key, key, count[0]);
  CHECK_EACH(i, 100, count[0], i + 100);
}
