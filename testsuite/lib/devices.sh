# shellcheck shell=bash
# Which devices this machine has.  offramp is not asked, or a fault could pass for absent hardware.
# SPDX-License-Identifier: GPL-3.0-or-later

oclgrind_library() {
  local program
  program=$(command -v oclgrind) &&
    compgen -G "${program%/bin/*}/lib*/oclgrind/liboclgrind-rt-icd.so" | head -n 1 | grep .
}

has_nvidia_gpu() {
  nvidia-smi -L 2>/dev/null | grep -q '^GPU'
}

# built_with_cuda is "no" if the programs under test carry no CUDA code.
has_device() {
  case $1 in
  nvidia) [ "${built_with_cuda-}" != no ] && has_nvidia_gpu ;;
  opencl) compgen -G "${OCL_ICD_VENDORS:-/etc/OpenCL/vendors}/*.icd" >/dev/null ;;
  oclgrind) oclgrind_library >/dev/null ;;
  esac
}

# How OFFRAMP_NOTIFY names a device, as a pattern.
launch_name() {
  case $1 in
  nvidia) echo CUDA ;;
  opencl | oclgrind) echo OpenCL ;;
  compared) echo emulator ;;
  default) echo '[A-Za-z]+' ;;
  *) echo "$1" ;;
  esac
}
