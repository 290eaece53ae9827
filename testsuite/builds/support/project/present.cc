// Succeeds only if the routines that it calls are those of the runtime that serves its directives.
#include <openacc.h>

int main() {
  int values[4] = {}, was_present = 0;
#pragma acc data copy(values)
  {
    was_present = acc_is_present(values, sizeof values);
#pragma acc serial
    values[0] = 1;
  }
  return was_present && !acc_is_present(values, sizeof values) && values[0] == 1 ? 0 : 1;
}
