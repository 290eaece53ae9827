/* Routines for regions in another file: some launch kernels, and one runs in them. */
#include "gpu-library.h"
#include <omp.h>

#pragma offload_attribute(push, target(mic))
static int calls;
static const double offsets[] = {100, 100};

void fill_with(double *x, int n, struct line line) {
  if (n <= 0 || omp_get_wtime() < 0)
    return;
  calls++;
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    x[i] = line.start + line.slope * i + offsets[i % 2];
}

double total(const double *x, int n) {
  double sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < n; i++)
    sum += x[i];
  return sum;
}

double doubled(double value) {
  return 2 * value;
}

int call_count(void) {
  return calls;
}
#pragma offload_attribute(pop)
