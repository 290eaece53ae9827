# shellcheck shell=bash
# Each of LEO's run-time errors has Intel's words, and names the variable, the file and the line.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"

source=$here/support/mistakes.c
offramp-gcc -O1 -fplugin-arg-offramp-gpu=none "$source" -o mistakes
export ACC_DEVICE_TYPE=emulator
./mistakes nothing

# place NAME [VARIABLE]
place() {
  echo "\\(${2:+variable $2, }.*mistakes.c:$(grep -n "/\* $1 \*/" "$source" | cut -d: -f1)\\)\$"
}

# says NAME MESSAGE [VARIABLE]
says() {
  refuses "^offload error: $2 $(place "$1" "${3:-}")" ./mistakes "$1"
}

aborts() {
  local status=0
  ./mistakes "$1" 2>stderr || status=$?
  ((status == 134)) || fail "exit status $status for $1"
  contains stderr "^offload error: $2"
}

OFFLOAD_DEVICES=none says device "cannot offload to MIC - device is not available"
says number "expected a number greater than or equal to -1"
says absent "cannot find data associated with pointer variable 0x[0-9a-f]+" q
says long "data transfer .base=0x.*, size=24. not subset of existing allocation .*size=40." "p.5:6."
says overlap "allocation .base=0x.*, size=44. overlaps with existing allocation .*size=40." q
says longer "allocation .*size=48. overlaps with existing allocation .*size=40." p
says empty "memory allocation of zero or negative length is not supported" q
says negative "memory allocation of zero or negative length is not supported" "q.0:none-1."
says slice "data transfer of zero or negative size is not supported" "row.0:none."
says outside "data transfer .*size=12. not subset of existing allocation .*size=16." "row.2:none.3."
says align "the alignment 24 is not a power of two.*" q
says into "size of the source 12 differs from size of the destination 8" "copy.0:3."
says memory "cannot create buffer on device 0, out of memory" "huge.*"
says crash "process on the device 0 was terminated by signal 11 .SIGSEGV."
says exit "process on the device 0 unexpectedly exited with code 3"
ulimit -c 0
aborts tag "device 0 does not have a pending signal for wait.0x2a. $(place tag)"
aborts signaled "invalid signal 0x[0-9a-f]+ specified for _Offload_signaled"
OFFLOAD_DEVICES=0,first refuses 'OFFLOAD_DEVICES is "0,first"' ./mistakes nothing
