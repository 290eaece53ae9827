# shellcheck shell=bash
# Choosing an OpenCL platform and device, and the messages when that or a kernel fails.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"
# shellcheck source=testsuite/device/support/stand-ins.sh
. "$here/support/stand-ins.sh"

use_stand_in_opencl
compile support/split-add.c
compile support/features.c

OFFRAMP_OPENCL_PLATFORM='COMPUTING lang' runs_on opencl ./split-add
POCL_DEVICES='basic pthread' ACC_DEVICE_NUM=1 runs_on opencl ./features
contains stderr '^launch OpenCL .* device=1'

export ACC_DEVICE_TYPE=opencl
OFFRAMP_OPENCL_PLATFORM=nonesuch refuses '"nonesuch".*platforms are.*"Portable Computing' ./features
OFFRAMP_OPENCL_LIBRARY=$PWD/absent.so refuses 'OFFRAMP_OPENCL_LIBRARY.*absent.so' ./features
OFFRAMP_OPENCL_LIBRARY=libm.so.6 refuses 'OFFRAMP_OPENCL_LIBRARY.*undefined symbol: cl' ./features
OFFRAMP_OPENCL_SVM=maybe refuses 'OFFRAMP_OPENCL_SVM is "maybe"' ./features
DISGUISE=no-compiler refuses 'no OpenCL compiler.*OFFRAMP_OPENCL_BINARY' ./features
DISGUISE=bad-compiler OFFRAMP_CACHE_DIR='' refuses 'cannot build the kernels of .*features.c' ./features
contains refusal "the stand-in's complaint"
DISGUISE=fault refuses 'device fault.* in the kernel at .*features.c:[0-9]+' ./features

# With nothing named, only a real GPU is taken.
unset ACC_DEVICE_TYPE OFFRAMP_OPENCL_PLATFORM
export CUDA_VISIBLE_DEVICES='' OFFRAMP_NOTIFY=1
DISGUISE=gpu ./features 2>launches
contains launches '^launch OpenCL'
for disguise in '' accelerator 'gpu emulation'; do
  has_nvidia_gpu && break
  DISGUISE=$disguise ./features 2>launches
  lacks launches '^launch OpenCL'
done
