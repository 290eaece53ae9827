# shellcheck shell=bash
# Each parser survives a short run of libFuzzer, from a fixed seed.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"

echo 'int LLVMFuzzerTestOneInput(void) { return 0; }' |
  "${CLANG:-clang}" -fsanitize=fuzzer,address -x c - -o probe || exit 77

for parser in ir directive; do
  mkdir $parser
  OPTIMISE=-O0 env -C $parser "$here/run" $parser -seed=1 -runs=20000 -max_len=4096 -timeout=120 2>log ||
    fail "$parser: $(tail -n 60 log)"
  contains log '^Done 20000 runs'
done
