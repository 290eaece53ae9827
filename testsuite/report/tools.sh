# shellcheck shell=bash
# Tools reach the program through ACC_PROFLIB, LD_PRELOAD, linking and NVTX.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"
# shellcheck source=testsuite/report/support/marked.sh
. "$here/support/marked.sh"

library() {
  "$OFFRAMP_GCC" -shared -fPIC -Wall -Werror -I"$testsuite/../libruntime/include" "$@"
}

export ACC_DEVICE_TYPE=emulator
library "$here/support/tool.c" -o tool.so
cp tool.so other.so
build tour "$here/support/tool.c"
./tour | sort >linked
counts 1003 "^event 16 line $(line SCALE) api 0\$" linked
counts 1 '^event 1 ' linked
counts 1 '^event 5 ' linked

build tour
ACC_PROFLIB=./tool.so ./tour | sort | diff - linked
LD_PRELOAD=./tool.so ./tour | sort | diff - linked
ACC_PROFLIB='./tool.so;./other.so' ./tour >twice
counts 2006 "^event 18 line $(line SCALE) " twice
ACC_PROFLIB=./tool.so refuses "^event 100 line $(line LAST) api 0 code 10: absent is not present" ./tour absent
ACC_PROFLIB=./none.so refuses 'ACC_PROFLIB names ./none.so, which cannot be used' ./tour
if has_device opencl; then
  runs_on opencl env ACC_PROFLIB=./tool.so ./tour
  counts 1003 "^event 19 line $(line SCALE) api 2\$" stdout
fi

headers=${CUDA_HOME:-/usr/local/cuda}/include
[ -d "$headers/nvtx3" ] || exit 0
library -isystem "$headers" "$here/support/profiler.c" -o profiler.so
NVTX_INJECTION64_PATH=./profiler.so ./tour >ranges
counts 1003 "^push parallel tour.c:$(line SCALE)\$" ranges
counts 1 '^push upload a\[0:N\]$' ranges
counts "$(grep -c ^push ranges)" '^pop$' ranges
