// std::min and std::max choose between addresses, which must not keep a reduction in memory.
// { dg-info "reduction.*largest" }
// { dg-info "reduction.*smallest" }
#include "check.h"

#include <algorithm>

int main() {
  const int n = 4000;
  double *a = new double[n], *b = new double[n], largest = 0, smallest = 1e9;
  FILL(i, n, a, i * 37 % 1001 + 2);
  FILL(i, n, b, i * 11 % 2003 + 3);
#pragma acc kernels copyin(a[0:n], b[0:n])
  for (int i = 0; i < n; i++) {
    largest = std::max(largest, std::max(std::max(a[i], 1.0), b[i]));
    smallest = std::min(a[i], smallest);
  }
  CHECK_EQUAL(largest, 2005);
  CHECK_EQUAL(smallest, 2);
  delete[] a;
  delete[] b;
}
