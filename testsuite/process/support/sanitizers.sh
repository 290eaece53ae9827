# shellcheck shell=bash
# Runs programs on a copy of the runtime that was built with a sanitizer.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=testsuite/device/support/stand-ins.sh
. "${testsuite:?}/device/support/stand-ins.sh"

# sanitize_runtime SANITIZERS LIBRARY
sanitize_runtime() {
  make -s -C "${build:?}" sanitized-runtime SANITIZERS="$1" OUTPUT="$PWD/runtime.so"
  preloaded="$("$OFFRAMP_GCC" -print-file-name="$2") ./runtime.so"
  use_stand_in_cuda -fsanitize="$1"
}

# is_clean DEVICE COMMAND...: a sanitizer's report makes the status non-zero.
is_clean() {
  [ "$1" != nvidia ] || [ "${built_with_cuda-}" != no ] || return 0
  GPU_QUIET=1 ACC_DEVICE_TYPE=$1 timeout 120 env LD_PRELOAD="$preloaded" "${@:2}" >output 2>&1 ||
    fail "status $? from ${*:2} on $1: $(head -n 60 output)"
}

build_programs() {
  local options=(-O1 -w -pthread -I"$testsuite/include" -fplugin-arg-offramp-keep)
  [ "${built_with_cuda-}" = no ] || options+=(-fplugin-arg-offramp-gpu=sm_90)
  offramp-gcc "${options[@]}" -fPIC -shared "$here/support/plugin.c" -o plugin.so
  for source in process/support/lifetime.c "$@"; do
    offramp-gcc "${options[@]}" "$testsuite/$source" -lm -ldl -o "$(basename "$source" .c)"
  done
  [ "${built_with_cuda-}" = no ] || use_kernels_of ./*.cu
}
