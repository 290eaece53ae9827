// A std::vector needs no clause, and its size and end mean the same on the device.
// { dg-option-sets -O0 -O2 }
#include "check.h"

#include <algorithm>
#include <vector>

static const int n = 500;

struct Grid {
  std::vector<double> cells;
  int step;

  void advance() {
#pragma acc parallel loop
    for (size_t i = 0; i < cells.size(); i++)
      cells[i] += step;
  }
};

static void whole_vectors() {
  std::vector<long> v(n, 2), empty;
  long sum = 0;
#pragma acc parallel loop
  for (long &each : v)
    each++;
#pragma acc parallel loop reduction(+ : sum)
  for (auto at = v.begin(); at != v.end(); ++at)
    sum += *at;
  CHECK_EQUAL(sum, 3 * n);
#pragma acc kernels
  for (size_t i = 0; i < v.size(); i++)
    v[i] += i + empty.size();
  CHECK_EACH(i, n, v, 3 + i);
#pragma acc parallel loop
  for (long &each : empty)
    each++;
}

static void present_elements() {
  std::vector<int> v(n, 1);
  int *data = v.data();
#pragma acc data copy(data[0:n])
  {
#pragma acc parallel loop
    for (size_t i = 1; i < v.size(); i++)
      v[i] += v.size();
#pragma acc serial
    v[0] = v.back() + v.size();
  }
  CHECK_EACH(i, n, v, i ? n + 1 : 2 * n + 1);
}

static void atomics() {
  std::vector<long> v(n), count(2);
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
#pragma acc atomic capture
    {
      v[i] = count[1];
      count[1] += 3;
    }
  }
  std::sort(v.begin(), v.end());
  CHECK_EACH(i, n, v, 3 * i);
}

int main() {
  Grid grid = {std::vector<double>(n, 1), 2};
  grid.advance();
  CHECK_EACH(i, n, grid.cells, 3);
  whole_vectors();
  present_elements();
  atomics();
}
