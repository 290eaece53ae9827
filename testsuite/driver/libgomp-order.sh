# libgomp defines the acc_ routines too; a program must get offramp's.
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"

cat >routines.c <<'END'
#include <openacc.h>
int main(void) {
  int values[4] = {0}, present;
#pragma acc data copyin(values)
  {
    present = acc_is_present(values, sizeof values);
#pragma acc serial
    values[0] = 1;
  }
  return !present || acc_is_present(values, sizeof values);
}
END
for option in -fopenmp -fopenacc -lgomp; do
  offramp-gcc -Wl,--no-as-needed $option routines.c
  runs_on emulator ./a.out
done
