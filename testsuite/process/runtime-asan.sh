# shellcheck shell=bash
# The runtime is clean under AddressSanitizer, its leak checker and UBSan.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"
# shellcheck source=testsuite/process/support/sanitizers.sh
. "$here/support/sanitizers.sh"

programs=(process/threads.c runtime/{partly-present,staging}.c device/transfers.c)
# The leak checker misreads the thread-local data of a library that was opened late.
export ASAN_OPTIONS=intercept_tls_get_addr=0:allocator_may_return_null=1 OFFRAMP_EMULATOR_DEVICES=3
sanitize_runtime address,undefined libasan.so
build_programs "${programs[@]}" runtime/{api,queues}.c leo/blocks.c
for device in emulator nvidia; do
  for program in "${programs[@]}"; do
    is_clean $device "./$(basename "$program" .c)"
  done
  OFFRAMP_TIME=1 OFFRAMP_TRACE=trace.json OFFRAMP_NOTIFY=3 OFFLOAD_REPORT=3 is_clean $device ./threads
  is_clean $device ./lifetime unload
done
is_clean emulator ./api
is_clean emulator ./queues
is_clean emulator ./blocks
OFFRAMP_COMPARE=1 is_clean emulator ./partly-present
is_clean multicore ./threads
