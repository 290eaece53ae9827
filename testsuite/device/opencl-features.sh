# shellcheck shell=bash
# An OpenCL device that lacks a feature leaves only the regions that need it to the host.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"
# shellcheck source=testsuite/device/support/stand-ins.sh
. "$here/support/stand-ins.sh"

use_stand_in_opencl
compile support/features.c

# expect_on_host DISGUISE FUNCTION REASON
expect_on_host() {
  DISGUISE=$1 runs_on opencl ./features
  contains stderr "needs $3"
  contains stderr "^launch (multicore|emulator) .*function=$2 "
  grep -a '^launch OpenCL' stderr >launches
  lacks launches "function=$2 "
  [ "$(sed 's/.* function=\([^ ]*\).*/\1/' launches | sort -u | wc -l)" = 3 ] ||
    fail "other regions left the device: $(cat stderr)"
}

runs_on opencl ./features
lacks stderr '^launch (multicore|emulator|host)'
contains stderr 'opencl: build .*-cl-fp32-correctly-rounded-divide-sqrt'
expect_on_host no-double with_double 'double precision'
expect_on_host no-atomic64 with_atomic64 '64-bit atomics'
expect_on_host no-svm with_stored_pointers 'shared virtual memory'
OFFRAMP_OPENCL_SVM=0 expect_on_host '' with_stored_pointers 'shared virtual memory'

compile many-arguments.c
DISGUISE=no-svm runs_on opencl ./many-arguments
contains stderr 'opencl: launch .* arguments=[0-9]$'

compile support/caller.c "$here"/support/{routine,library}.c
runs_on opencl ./caller
lacks stderr '^launch (multicore|emulator|host)'

# Only the runtime can see what a routine of another unit needs.
for real in double 'long double'; do
  compile support/caller.c "$here"/support/{routine,library}.c -DREAL="$real" -w
  DISGUISE=no-double runs_on opencl ./caller
  contains stderr 'caller.c.* runs on host threads.*double'
  lacks stderr '^launch OpenCL .*caller.c'
done

compile support/opencl-user.c -l:libOpenCL.so.1
runs_on opencl ./opencl-user
