// An operand's side effects happen once, however often a contended update is tried.
// { dg-option-sets -O2 }
#include "check.h"

int main() {
  enum { N = 20011 };
  static int calls[N];
  unsigned product = 1, want = 1;
  unsigned short sum = 0;
#pragma acc parallel loop copy(product, sum)
  for (int i = 0; i < N; i++) {
#pragma acc atomic
    product *= 2 * ++calls[i] + 1;
#pragma acc atomic
    sum += ++calls[i];
  }
  for (int i = 0; i < N; i++)
    want *= 3;
  CHECK_EACH(i, N, calls, 2);
  CHECK_EQUAL(product, want);
  CHECK_EQUAL(sum, 2 * N % 65536);
}
