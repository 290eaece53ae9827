// OpenMP loops over iterators, inside a region, run once for each element.
// { dg-options -fopenmp }
// { dg-option-sets -O2 }
// { dg-devices host multicore }
#include "check.h"

#include <array>

int main() {
  std::array<int, 100> values = {};
  long sum = 0;
#pragma acc kernels
  {
#pragma omp parallel for
    for (auto at = values.rbegin(); at < values.rend(); ++at)
      *at += 2;
#pragma omp parallel for reduction(+ : sum)
    for (int value : values)
      sum += value;
  }
  CHECK_EQUAL(sum, 200);
}
