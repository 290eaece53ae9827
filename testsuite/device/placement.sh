# shellcheck shell=bash
# Where regions run when no device is named, and that the GPU is left alone until it is needed.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"
# shellcheck source=testsuite/device/support/stand-ins.sh
. "$here/support/stand-ins.sh"

[ "${built_with_cuda-}" != no ] || exit 77
use_stand_in_cuda
unset ACC_DEVICE_TYPE ACC_DEVICE_NUM
export ACC_NUM_CORES=2 OFFRAMP_NOTIFY=1 OFFRAMP_OPENCL_LIBRARY=$PWD/absent.so
compile support/placed.c -fplugin-arg-offramp-gpu=sm_90

# last_launch 'STEP...' PATTERN
last_launch() {
  # shellcheck disable=SC2086
  ./placed $1 >digest 2>calls
  grep '^launch' calls | tail -n 1 >launch
  contains launch "^launch $2"
}

for step in implicit clauses rows halves reduced member streamed; do
  LD_DEBUG=files last_launch $step 'multicore .* threads=[12] why: '
  lacks calls 'gpu:|libcuda|absent.so'
  ACC_DEVICE_TYPE=emulator ./placed $step 2>/dev/null | cmp - digest
done
last_launch implicit 'multicore .* threads=1 why: .*would not repay starting threads'

while read -r step why; do
  last_launch "$step" "CUDA .* why: .*$why"
  GPU_COUNT=0 last_launch "$step" multicore
done <<'END'
written_copyin a.* may be written, and is not copied out
written_create b.* may be written, and is not copied out
second_clause a.* may be written, and is not copied out
aliased a.* may be written, and is not copied out
written_member values.* may be written, and is not copied out
short_copyout c.* may be written only in part
guarded_copyout c.* may be written only in part
read_copyout c.* may be read, and is not copied in
snapshot old.* is firstprivate
zeroed c.* has a clause that needs the device
asks its code can tell where it runs
address its code can tell where it runs
device_pointer its code can tell where it runs
queued it uses a queue
END

# Once the GPU is in use
last_launch 'enter implicit' 'CUDA .* why: a is present'
last_launch 'enter_end pointer' 'CUDA .* why: p is present'
last_launch 'enter pointer' multicore
last_launch 'enter streamed' multicore
last_launch 'enter member' 'CUDA .* why: it follows pointers'
last_launch 'queued implicit' 'CUDA .* why: queued work'
last_launch allocated 'CUDA .* why: p is in device memory'
LD_PRELOAD=drivers/libcuda.so.1 last_launch member 'CUDA .* why: it follows pointers'

# A device that is named gets every region.
last_launch 'init implicit' CUDA
lacks launch why
ACC_DEVICE_NUM=0 last_launch implicit CUDA
OFFRAMP_SPLIT=1 last_launch implicit CUDA

# Start-up is spread over the work so far.
last_launch heavy 'CUDA .* why: it ends first on the GPU'
last_launch 'heavy middling' CUDA
last_launch 'heavy implicit' multicore
last_launch middling multicore
lacks calls gpu:
last_launch "$(printf 'middling %.0s' {1..20})" 'CUDA .* why: it ends first on the GPU'
GPU_COUNT=0 last_launch heavy 'multicore .* threads=2 why: there is no GPU'
GPU_ARCHITECTURE=75 last_launch heavy 'multicore .* why: the GPU cannot run it'
