/* A container in a clause with no bounds brings along the elements that a region reaches. */
#include "check.h"

#include <openacc.h>
#include <vector>

namespace {

enum { N = 300 };

void on_the_region() {
  std::vector<double> in(N), out(N, -1);
  FILL(i, N, in, i);
#pragma acc parallel loop copyin(in) copy(out)
  for (size_t i = 1; i < in.size(); i++)
    out[i] = in[i - 1] + in[i];
  CHECK_EACH(i, N, out, i ? 2 * i - 1 : -1);

  /* A device with its own memory must not be handed the host's elements. */
  uintptr_t seen = 0;
#pragma acc serial copy(out, seen)
  {
    out[0] = 0;
    seen = reinterpret_cast<uintptr_t>(out.data());
  }
  bool is_shared = acc_is_present(&seen, 1);
  CHECK_EQUAL(seen == reinterpret_cast<uintptr_t>(out.data()), is_shared);
}

void around_regions() {
  std::vector<int> values(N, 1);
  std::vector<std::vector<int>> rows(7, std::vector<int>(N, 2));
#pragma acc data copy(values, rows)
  for (int step = 0; step < 3; step++) {
#pragma acc parallel loop
    for (int r = 0; r < 7; r++)
      for (int i = 0; i < N; i++)
        rows[r][i] += values[i] * r;
#pragma acc kernels present(values)
    for (int &value : values)
      value *= 2;
  }
  CHECK_EACH(i, N, values, 8);
  for (int r = 0; r < 7; r++)
    CHECK_EACH(i, N, rows[r], 2 + 7 * r);
}

} // namespace

int main() {
  on_the_region();
  around_regions();
  return 0;
}
