/* A floating-point sum that depends on its order has the same bits each time. */
#include "check.h"

enum { N = 300007 };
static float values[N];

static float sum_of_values(void) {
  float sum = 0;
#pragma acc parallel loop reduction(+:sum) present(values)
  for (int i = 0; i < N; i++)
    sum += values[i];
  return sum;
}

int main(void) {
  double exact = 0;
  FILL_ALL(float, values, ldexp(random_unit() - 0.4, random_below(12)));
  for (int i = 0; i < N; i++)
    exact += values[i];
#pragma acc data copyin(values)
  {
    float first = sum_of_values();
    CHECK_NEAR(first, exact, 1e-3);
    for (int run = 1; run < 20; run++)
      CHECK_EQUAL(sum_of_values(), first);
  }
}
