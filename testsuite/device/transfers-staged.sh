# shellcheck shell=bash
# The copies of transfers.c take the paths of a GPU and of an FPGA, by way of the stand-ins.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"
# shellcheck source=testsuite/device/support/stand-ins.sh
. "$here/support/stand-ins.sh"

compile transfers.c
export OMP_NUM_THREADS=3 OMP_WAIT_POLICY=passive

use_stand_in_cuda
ACC_DEVICE_TYPE=nvidia ./transfers 2>calls
pinned=$(count calls '^gpu: pin 2097152$')
((pinned > 0 && pinned <= 32)) || fail "$pinned chunks were pinned"
[ "$(count calls '^gpu: unpin')" = "$pinned" ] || fail "acc_shutdown left memory pinned"
# Only the queues past the 32nd may find no chunk.
(($(count calls pageable) <= 2 * (50 - 32))) || fail "copies went round the pinned chunks"

GPU_FAILS=cuMemHostAlloc:2 ACC_DEVICE_TYPE=nvidia ./transfers 2>calls
contains calls pageable

use_stand_in_opencl
export ACC_DEVICE_TYPE=opencl
DISGUISE=gpu ./transfers
compile small-copies.c -fplugin-arg-offramp-gpu=none
DISGUISE="gpu no-svm eager" ./small-copies 2>calls || fail "$(tail -n 5 calls)"
DISGUISE="gpu no-svm eager" ./transfers 2>calls
contains calls unaligned
DISGUISE="accelerator no-svm" ./transfers 2>calls
lacks calls unaligned
