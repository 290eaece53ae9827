# shellcheck shell=bash
# offramp-info lists the devices and the default, and explains each that is missing.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"
# shellcheck source=testsuite/device/support/stand-ins.sh
. "$here/support/stand-ins.sh"

use_stand_in_cuda
unset ACC_DEVICE_TYPE ACC_DEVICE_NUM CUDA_VISIBLE_DEVICES

# says PATTERN...: with the variables that are set for the call.
says() {
  offramp-info >info 2>/dev/null
  for pattern; do
    contains info "$pattern"
  done
}

GPU_COUNT=2 says '^  1: Stand-in GPU 1, 4096 MiB, driver CUDA 12.4$' '^default: nvidia 0$' \
  '^multicore$' '^emulator$' '^host$'
GPU_COUNT=2 ACC_DEVICE_NUM=1 says '^default: nvidia 1$'
ACC_DEVICE_TYPE=emulator says '^default: emulator 0$'
GPU_FAILS=cuInit:34 says "missing: .*toolkit's stub.*LD_LIBRARY_PATH"
GPU_FAILS=cuInit:803 says 'missing: .*did not start.*803.*nvidia-smi'
GPU_FAILS=cuInit:100 CUDA_VISIBLE_DEVICES=7 says 'missing: CUDA_VISIBLE_DEVICES is "7"'
export GPU_COUNT=0
ACC_DEVICE_TYPE=nvidia refuses 'default: nvidia 0, .*missing' offramp-info
refuses '^usage' offramp-info --frobnicate
mkdir no-vendors
OCL_ICD_VENDORS=$PWD/no-vendors says 'missing: .*sees no GPU' 'missing: no OpenCL platform; install' \
  '^default: multicore 0$'
: >drivers/libcuda.so.1
says 'missing: no usable NVIDIA driver \(.*libcuda.so.1.*\); install'

use_stand_in_opencl
says '^  platform: Portable Computing Language$' 'not a GPU' '^default: opencl 0$'
lacks info 'run on the host'
DISGUISE='no-double no-svm no-compiler' says 'need double precision' 'need shared virtual' 'no compiler'
lacks info atomics
