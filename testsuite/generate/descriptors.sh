# A unit registers itself in time, whichever of its functions the compiler and the linker keep.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"

cat >shared.h <<'END'
template <typename T> T weighted_sum(int n) {
  static const T weights[] = {1, 2, 3};
  static T calls;
  T sum = 0;
#pragma acc parallel loop reduction(+:sum)
  for (int i = 0; i < n; i++)
    sum += weights[i % 3];
#pragma acc serial copy(calls)
  calls++;
  return sum + calls;
}
END
cat >early.cc <<'END'
#include "shared.h"
#include <cstdio>
static struct bracket {
  bracket() { std::printf("first %d\n", weighted_sum<int>(300)); }
  ~bracket() { std::printf("last %d\n", weighted_sum<int>(300)); }
} around_main __attribute__((init_priority(101)));
END
cat >main.cc <<'END'
#include "shared.h"
#include <cstdio>
static void never_called(int *a) {
#pragma acc kernels
  for (int i = 0; i < 100; i++)
    a[i] = i;
}
int main(int argc, char **) {
  if (sizeof argc == 1)
    never_called(&argc);
  std::printf("main %d\n", weighted_sum<int>(300));
}
END

for options in '-O0 -fPIC' '-O2 -g -flto' '-Og -g -ffunction-sections -fdata-sections -Wl,--gc-sections'; do
  # shellcheck disable=SC2086
  offramp-g++ -Wall -Wextra -Werror -fchecking=2 $options main.cc early.cc -o program
  for device in emulator opencl nvidia; do
    has_device $device || continue
    runs_on $device ./program
    diff stdout <(printf '%s\n' 'first 601' 'main 602' 'last 603')
  done
done
