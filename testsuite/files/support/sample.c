/* A short program to be saved in many ways and under many names.  NOTE marks room for a comment.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include <assert.h>
#include <stdio.h>

#define ACC(words) _Pragma(#words)
enum { N = 64 };

#pragma acc routine seq /* NOTE */
static int square(int value) {
  return value * value;
}

int main(void) {
  int values[N], sum = 0;
#pragma acc data create(values) // NOTE
  {
#pragma acc parallel loop present(values) /* NOTE */ num_gangs(2)
    for (int i = 0; i < N; i++) // NOTE
      values[i] = square(i);
    ACC(acc parallel loop reduction(+ : sum))
    for (int i = 0; i < N; i++) {
      assert(values[i] >= 0);
      sum += values[i];
    }
  }
#pragma offload target(mic) nocopy(values) /* NOTE */ inout(sum)
  {
#ifdef __MIC__ /* NOTE */
    sum = 0;
#else // NOTE
    sum += N;
#endif
  }
  printf("%d\n", sum);
}
