/* Variables that cannot reach a region as they are written. */
#include <vector>

extern int unknown[];

void variables(int *p, std::vector<int> &values, int n) {
#pragma offload target(mic) /* { dg-error "pointer variable 'p' in this offload region must be specified" } */
  n = *p;
#pragma offload target(mic) /* { dg-error "'unknown' has an unknown size" } */
  n = unknown[1];
#pragma offload target(mic) /* { dg-warning "'values' is not bitwise copyable" } */
  values[0] = n;
}
