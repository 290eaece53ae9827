# shellcheck shell=bash
# The kernel compiler is clean under AddressSanitizer and UBSan, on the tests that REGIONS names.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"

make -s -C "$build" sanitized-kernelc SANITIZERS=address,undefined OUTPUT="$PWD/sanitized"

checked=0
for pattern in ${REGIONS:-schedule/*.c emit/*.c leo/gpu-*.c sunway/*.c}; do
  for test in "$testsuite"/$pattern; do
    lift "$test"
    [ -s lifted.ir ] || continue
    # It frees nothing, by design.  An unknown GPU has the CUDA printed, and NVRTC left out.
    ASAN_OPTIONS=detect_leaks=0 ./sanitized --gpu=sm_1 <lifted.ir >answer.ir 2>report ||
      fail "$test: $(head -n 40 report)"
    checked=$((checked + 1))
  done
done
((checked > 20)) || fail "only $checked units were checked"
echo "$checked units"
