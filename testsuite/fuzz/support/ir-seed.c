/* Small regions whose IR, before and after scheduling, starts the fuzzer off.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include <math.h>
#include <stdio.h>

struct pair {
  int first[9];
  long double second;
};
static int count;

#pragma acc routine seq
int twice(int value);

void run(float *a, struct pair *pairs, int n) {
  double sum = 0;
#if PART == 1
#pragma acc parallel loop reduction(+ : sum) copy(a[0 : n])
  for (int i = 0; i < n; i++)
    sum += a[i] > 0 ? sqrtf(a[i]) : NAN;
#elif PART == 2
#pragma acc kernels
  for (int i = 0; i < n; i++)
    for (int j = i; a[j] < 1; j++) {
      if (j % 3)
        continue;
#pragma acc atomic
      count += twice(j);
    }
#else
#pragma acc serial copy(pairs[0 : 2])
  {
    struct pair local = {{n}};
    local.first[n]++;
    pairs[0] = n ? local : pairs[1];
    printf("\"%d\"\n", n);
  }
#endif
  a[0] = (float)sum;
}
