/* LEO's and Sunway's directives, with what they computed printed.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include <stdio.h>
#include <stdlib.h>

enum { N = 64 };
static int grid[N][N], turned[N][N];

static void leo(void) {
  int *x = malloc(N * sizeof *x), sum = 0;
  for (int i = 0; i < N; i++)
    x[i] = i;
#pragma offload_transfer target(mic : 0) in(x : length(N) alloc_if(1) free_if(0))signal(x)
#pragma offload target(mic : 0) nocopy(x) wait(x) signal(&sum)
#pragma omp parallel for
  for (int i = 0; i < N; i++)
    x[i] *= 3;
#pragma offload target(mic : 0) out(x : length(N) alloc_if(0) free_if(1)) wait(&sum)
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < N; i++)
    sum += x[i]++;
  printf("leo %d %d\n", sum, x[N - 1]);
  free(x);
}

static void sunway(void) {
  int j;
  for (int i = 0; i < N; i++)
    grid[i][N - 1 - i] = i;
#pragma acc parallel loop local(j) copyin(grid) copyout(turned)
  for (int i = 0; i < N; i++)
    for (j = 0; j < N; j++)
      turned[i][j] = grid[j][i] + 1;
  printf("sunway %d %d\n", turned[0][N - 1], turned[N - 2][1]);
}

int main(void) {
  leo();
  sunway();
}
