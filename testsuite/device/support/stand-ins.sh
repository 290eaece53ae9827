# shellcheck shell=bash
# Builds the stand-in drivers, and makes the programs that follow use them.
# SPDX-License-Identifier: GPL-3.0-or-later
: "${here:?}" "${testsuite:?}" "${OFFRAMP_GCC:?}"

build_stand_in() {
  mkdir -p drivers
  "$OFFRAMP_GCC" -D_GNU_SOURCE -Wall -Wextra -Werror -shared -fPIC -pthread "$@"
}

use_stand_in_cuda() {
  build_stand_in "$here/support/libcuda.c" -o drivers/libcuda.so.1
  export LD_LIBRARY_PATH=$PWD/drivers${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
}

use_pocl() {
  grep -qs pocl "${OCL_ICD_VENDORS:-/etc/OpenCL/vendors}"/*.icd || exit 77
  export OFFRAMP_OPENCL_PLATFORM=portable
}

use_stand_in_opencl() {
  use_pocl
  build_stand_in "$here/support/libopencl.c" -Wl,--no-as-needed -l:libOpenCL.so.1 -ldl \
    -o drivers/vendor.so
  export OFFRAMP_OPENCL_LIBRARY=$PWD/drivers/vendor.so
}

# compile SOURCE [OPTION...]: makes ./NAME from NAME.c in this folder of the suite.
compile() {
  offramp-gcc -O2 -I"$testsuite/include" "$here/$1" -o "$(basename "$1" .c)" "${@:2}" -lm
}

count() {
  grep -acE -e "$2" "$1" || true
}
