// OFFRAMP_COMPARE names C++ data as the program does.
// SPDX-License-Identifier: GPL-3.0-or-later
// { dg-devices emulator }
// { dg-env OFFRAMP_COMPARE=1 }
// { dg-option-sets -O1 }
#include "check.h"
#include <vector>

struct identified {
  int id = 0;
};

class grid : identified {
  double cells[4][3] = {};

public:
  double stale_sum() {
    double sum = 0;
#pragma acc data copyin(this[0 : 1])
    {
      cells[2][1] = id = 5;
#pragma acc parallel loop reduction(+ : sum)
      for (int i = 0; i < 4; i++) {
        sum += id;          // { dg-stderr ":@LINE@: in grid::stale_sum: .* this->id is stale" }
        sum += cells[i][1]; // { dg-stderr {:@LINE@: .* this->cells\[2\]\[1\] is stale} }
      }
    }
    return sum;
  }
};

int main() {
  CHECK_EQUAL(grid().stale_sum(), 0);
  std::vector<int> counts(16, 0);
#pragma acc parallel loop
  for (int i = 0; i < 100; i++)
    counts[3 + i % 2]++; // { dg-stderr {:@LINE@: .* race on counts\[3\]:} }
  return 0;
}
