/* The host's own OpenMP works beside regions, and around them.
   { dg-options "-fopenmp" }
   { dg-devices emulator }
   { dg-languages c c++ } */
#include "check.h"

enum { N = 40 };

static void region_in_section(void) {
  int on_device[N] = {0}, on_host[N] = {0};
#pragma omp parallel sections num_threads(2)
  {
#pragma omp section
#pragma offload target(mic) inout(on_device)
#pragma omp parallel for
    for (int i = 0; i < N; i++)
      on_device[i] += i;
#pragma omp section
    for (int i = 0; i < N; i++)
      on_host[i] -= i;
  }
  CHECK_EACH(i, N, on_device, i);
  CHECK_EACH(i, N, on_host, -i);
}

static void counted(void) {
  int count = 0;
#pragma omp parallel num_threads(3)
  {
#pragma omp atomic
    count += 1;
  }
  CHECK_EQUAL(count, 3);
}

static void scan_and_cancel(int limit) {
  int sums[N], running = 0;
#pragma omp parallel for reduction(inscan, + : running)
  for (int i = 0; i < N; i++) {
    running += i;
#pragma omp scan inclusive(running)
    sums[i] = running;
  }
#pragma omp parallel
#pragma omp for
  for (int i = 0; i < N; i++) {
    sums[i] *= 2;
#pragma omp cancel for if (i > limit)
  }
  CHECK_EACH(i, N, sums, i * (i + 1));
}

int main(void) {
  region_in_section();
  counted();
  scan_and_cancel(N);
  return 0;
}
