# shellcheck shell=bash
# A million launches take no more memory than their first fifth.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"
# shellcheck source=testsuite/device/support/stand-ins.sh
. "$testsuite/device/support/stand-ins.sh"

compile support/launches.c -fplugin-arg-offramp-keep
runs_on emulator ./launches 40
for device in multicore emulator nvidia; do
  if has_device $device; then
    ACC_DEVICE_TYPE=$device ./launches 1000000
  fi
done
OFFRAMP_TIME=1 OFFRAMP_TRACE=/dev/null ACC_DEVICE_TYPE=emulator ./launches 100000 2>profile
if has_device opencl; then
  ACC_DEVICE_TYPE=opencl ./launches "${OPENCL_LAUNCHES:-40000}"
fi

[ "${built_with_cuda-}" != no ] || exit 0
use_stand_in_cuda -O1
use_kernels_of ./*.cu
GPU_QUIET=1 ACC_DEVICE_TYPE=nvidia ./launches 1000000
