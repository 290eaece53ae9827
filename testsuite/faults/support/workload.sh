# shellcheck shell=bash
# For the tests that run workload.c on the stand-in for the CUDA driver.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=testsuite/device/support/stand-ins.sh
. "${testsuite:?}/device/support/stand-ins.sh"

# Leaves ./workload, its CUDA source, and the serial program's output in ./right.
build_workload() {
  local sources=("$testsuite"/faults/support/{workload,scaled}.c)
  "$OFFRAMP_GCC" "${sources[@]}" -o serial
  ./serial >right
  offramp-gcc -O2 -fplugin-arg-offramp-{keep,gpu=sm_90} "${sources[@]}" -o workload
}
