# shellcheck shell=bash
# fork, dlclose and exit, with work queued and other threads launching.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"
# shellcheck source=testsuite/device/support/stand-ins.sh
. "$testsuite/device/support/stand-ins.sh"

build_with() {
  offramp-gcc -O2 -fPIC -shared "$@" "$here/support/plugin.c" -o plugin.so
  compile support/lifetime.c "$@" -pthread -ldl
}

survives() {
  local device=$1
  for event in "${@:2}"; do
    ACC_DEVICE_TYPE=$device timeout 60 ./lifetime "$event" >stdout || fail "$event on $device: status $?"
    contains stdout '^last words$'
  done
}

build_with -DLEO -fopenmp -fplugin-arg-offramp-gpu=none
survives emulator fork unload exit

build_with -fplugin-arg-offramp-keep
runs_on emulator ./lifetime exit
survives multicore fork unload exit
survives emulator fork unload exit
for event in fork unload exit; do
  OFFRAMP_TIME=1 OFFRAMP_TRACE=trace.json survives emulator $event 2>profile
  python3 -m json.tool trace.json >/dev/null
done

[ "${built_with_cuda-}" != no ] || exit 0
use_stand_in_cuda
use_kernels_of ./*.cu
GPU_QUIET=1 survives nvidia unload exit
