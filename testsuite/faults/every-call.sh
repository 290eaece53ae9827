# shellcheck shell=bash
# Whichever call of the CUDA driver fails, the program gives the right result or a clear error.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"
# shellcheck source=testsuite/faults/support/workload.sh
. "$here/support/workload.sh"

[ "${built_with_cuda-}" != no ] || exit 77
use_stand_in_cuda
build_workload
"$OFFRAMP_GCC" "$here/support/dialects.c" -o serial-dialects
compile support/dialects.c -fopenmp -fplugin-arg-offramp-{keep,gpu=sm_90}
use_kernels_of ./*.cu
export GPU_QUIET=1 ACC_DEVICE_TYPE=nvidia

# What was printed before an error must be right too.
ended_well() {
  local status=$1 output=$2 messages=$3
  case $status in
  0) [ "$output" = "$right" ] ;;
  1) [[ $right == "$output"* && $messages =~ (offramp:\ .*|offload\ )error:\ .*(CUDA|memory) ]] ;;
  *) false ;;
  esac
}

# fail_each_call PROGRAM STATUS: until the program ends before the chosen call.
fail_each_call() {
  runs_on nvidia "./$1"
  [ "$(<stdout)" = "$right" ] || fail "$1 with no failure: $(<stdout)"
  local call=0 errors=0 status
  while status=0 call=$((call + 1)); do
    GPU_FAILS=$call:$2 timeout 30 "./$1" >stdout 2>stderr || status=$?
    [[ $(<stderr) == *"gpu: call $call fails"* ]] || break
    ended_well $status "$(<stdout)" "$(<stderr)" || fail "status $status after $(cat stderr stdout)"
    errors=$((errors + status))
  done
  last_call=$((call - 1))
  ((last_call > 50)) || fail "only $call calls: $(<stderr)"
  echo "$1, CUDA status $2: $last_call calls failed in turn, $errors ended in an error"
}

out_of_memory=2 launch_failed=719
right=$(./serial-dialects)
fail_each_call dialects $out_of_memory
fail_each_call dialects $launch_failed
right=$(<right)
OFFRAMP_TIME=1 OFFRAMP_TRACE=trace.json fail_each_call workload $out_of_memory
fail_each_call workload $out_of_memory
fail_each_call workload $launch_failed

# After cudaDeviceReset there is nothing to wait for at exit.
context_is_destroyed=709
GPU_FAILS=$last_call:$context_is_destroyed ./workload >stdout 2>stderr
contains stderr 'fails: cuStreamSynchronize'
