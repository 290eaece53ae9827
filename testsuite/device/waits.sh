# shellcheck shell=bash
# Waits are left out between directives, unless the program could tell.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"
# shellcheck source=testsuite/device/support/stand-ins.sh
. "$here/support/stand-ins.sh"

[ "${built_with_cuda-}" != no ] || exit 77
use_stand_in_cuda
export ACC_DEVICE_TYPE=nvidia

# expect CASE PATTERN: the order of its launches (L) and waits (w), and where it leaves by longjmp.
expect() {
  local order
  order=$(./chains "$1" 2>&1 | sed '1,/^start/d' |
    sed -n 's/^gpu: launch.*/L/p; s/^gpu: wait/w/p; /^leaving/p' | tr -d '\n')
  [[ $order =~ ^$2$ ]] || fail "$1 at $level: expected $2, not $order"
}

for level in -O0 -O2; do
  compile support/chains.c $level -fplugin-arg-offramp-gpu=sm_90
  expect plain 'LwL{9}w'
  expect two_regions 'LwLwL{18}w'
  expect calls_once 'LwL{4}wL{5}w'
  expect jumps 'LwL{4}wleaving'
  expect small_uploads 'wLwL{9}w'
  for case in calls volatiles atomics pointers assembly host_loop reduces prints then_host; do
    expect $case '(Lw){10}'
  done
  expect downloads 'Lww(Lw){9}'
  expect large_uploads '(w+L){10}w'
  expect then_async '(LwL){10}'
done

line_of() {
  grep -n "$1" "$here/support/chains.c" | awk -F: '{ print "chains.c:(" $1 "|" $1 + 1 ")" }'
}
first=$(line_of FIRST) second=$(line_of SECOND)
GPU_FAULT=1 refuses "in the kernel at [^ ]*$first\$" ./chains two_regions
GPU_FAULT=2 refuses "in the kernel at [^ ]*$second\$" ./chains two_regions
GPU_FAULT=8 refuses "$first or [^ ]*$second; run with OFFRAMP_SYNCHRONOUS=1" ./chains two_regions
OFFRAMP_SYNCHRONOUS=1 GPU_FAULT=8 refuses "$second: .*in the kernel at [^ ]*$second\$" ./chains two_regions
PGI_ACC_SYNCHRONOUS=1 GPU_FAULT=7 refuses "$first: .*in the kernel at [^ ]*$first\$" ./chains two_regions
CUDA_LAUNCH_BLOCKING=1 GPU_FAULT=8 refuses "in the kernel at [^ ]*$second\$" ./chains two_regions
