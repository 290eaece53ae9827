# shellcheck shell=bash
# The FPGA flow, with PoCL for the compiler and a disguised PoCL for the boards.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"
# shellcheck source=testsuite/device/support/stand-ins.sh
. "$here/support/stand-ins.sh"

use_stand_in_opencl
export POCL_DEVICES='pthread pthread'

prebuild() {
  offramp-fpga source "./$1" -o "$1.cl"
  offramp-fpga build "$1.cl" -o "$1.bin"
}

on_boards() {
  DISGUISE='accelerator no-compiler no-svm no-atomic64' OFFRAMP_OPENCL_BINARY=$1 "${@:2}"
}

compile support/split-add.c
prebuild split-add
on_boards split-add.bin runs_on opencl ./split-add
contains stderr '^launch OpenCL .* device=0'
contains stderr '^launch OpenCL .* device=1'
lacks stderr 'from source|unaligned|^launch (multicore|emulator|host)'
[ "$(count stderr 'opencl: launch items=1 ')" = 2 ] || fail "not single work-items: $(cat stderr)"

# A rebuild gives the same kernels, and a vendor's bare binary loads too.
compile support/split-add.c -g
offramp-fpga source ./split-add -o again.cl
cmp split-add.cl again.cl
tail -c +33 split-add.bin >bare.bin
on_boards bare.bin runs_on opencl ./split-add

compile many-arguments.c
prebuild many-arguments
on_boards many-arguments.bin runs_on opencl ./many-arguments

mkdir 'my (libraries)'
offramp-gcc -O2 -shared -fPIC "$here/support/library.c" -o 'my (libraries)/libcount.so'
compile support/caller.c "$here/support/routine.c" -L'my (libraries)' -lcount
refuses 'needs libcount.so, which was not found' offramp-fpga source ./caller -o caller.cl
export LD_LIBRARY_PATH="$PWD/my (libraries)"
prebuild caller
on_boards caller.bin runs_on opencl ./caller
[ "$(count stderr '^launch OpenCL')" = 2 ] || fail "a region missed the board: $(cat stderr)"

export ACC_DEVICE_TYPE=opencl
on_boards caller.bin refuses 'caller.bin is stale or belongs to another program' ./split-add
compile support/split-add.c -DSCALE=2
on_boards split-add.bin refuses 'split-add.bin is stale.*split-add.c' ./split-add
on_boards split-add.cl refuses 'split-add.cl .*not a valid binary' ./split-add
on_boards absent.bin refuses 'absent.bin .*No such file' ./split-add
on_boards . refuses 'not a regular file' ./split-add
: >empty.bin
on_boards empty.bin refuses 'is empty' ./split-add
head -c 2000 split-add.bin >short.bin
on_boards short.bin refuses 'damaged or cut short' ./split-add

refuses 'has no kernels' offramp-fpga source "$(command -v env)" -o none.cl
refuses 'not a linked program' offramp-fpga source split-add.cl -o none.cl
refuses 'also an input' offramp-fpga source split-add -o ./split-add
refuses 'cannot write' offramp-fpga source split-add -o /dev/full
refuses '^usage' offramp-fpga source split-add
echo 'kernel void broken(void) { undeclared++; }' >broken.cl
refuses undeclared offramp-fpga build broken.cl -o none.bin
[[ ! -e none.cl && ! -e none.bin ]] || fail "a failure left its output behind"
