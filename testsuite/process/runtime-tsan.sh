# shellcheck shell=bash
# The runtime is clean under ThreadSanitizer.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"
# shellcheck source=testsuite/process/support/sanitizers.sh
. "$here/support/sanitizers.sh"

# ThreadSanitizer cannot see libgomp's barriers, so each team is one thread.
export ACC_NUM_CORES=1 OMP_NUM_THREADS=1 OMP_THREAD_LIMIT=1 TSAN_OPTIONS=atexit_sleep_ms=0
sanitize_runtime thread libtsan.so
build_programs process/threads.c runtime/queues.c
for device in multicore emulator nvidia; do
  is_clean $device ./threads
  OFFRAMP_TIME=1 OFFRAMP_TRACE=trace.json OFFRAMP_NOTIFY=3 OFFLOAD_REPORT=3 is_clean $device ./threads
  is_clean $device ./lifetime unload
  is_clean $device ./lifetime exit
done
is_clean emulator ./queues
