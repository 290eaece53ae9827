/* A failed assertion in a kernel says so and stops the program.
   { dg-devices gpu }
   { dg-shouldfail "values.i. != 5" } */
#include <assert.h>

int main(void) {
  int values[8] = {0, 1, 2, 3, 4, 5, 6, 7};
#pragma acc parallel loop copy(values)
  for (int i = 0; i < 8; i++) {
    assert(values[i] != 5);
    values[i]++;
  }
  return 0;
}
