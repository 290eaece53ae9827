# shellcheck shell=bash
# A full disk is an error that names the cause, and leaves no object file.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"

cp "$here/support/workload.c" unit.c
compile=(offramp-gcc -c unit.c)
kept=(lifted.ir analysed.ir answer.ir cl pipeline.cl)
if [ "${built_with_cuda-}" != no ]; then
  compile+=(-fplugin-arg-offramp-gpu=sm_90)
  kept+=(cu sm_90.cubin)
fi

for ending in "${kept[@]}"; do
  rm -f unit.offramp.*
  ln -s /dev/full "unit.offramp.$ending"
  refuses 'No space left on device' "${compile[@]}" -fplugin-arg-offramp-keep
  [ ! -e unit.o ] || fail "an object file was left after $ending"
done

# The limit on a file's size stands for a disk that fills up part of the way.
with_room_for() (
  trap '' XFSZ
  ulimit -f "$1"
  "${@:2}"
)
for kilobytes in 4 16 40 64; do
  refuses 'File too large' with_room_for $kilobytes "${compile[@]}"
  [ ! -e unit.o ] || fail "an object file was left with $kilobytes KiB"
done

# A trace that is cut short is reported, and the program's results stand.
offramp-gcc -fplugin-arg-offramp-gpu=none unit.c "$here/support/scaled.c" -o workload
runs_on emulator ./workload
mv stdout right
OFFRAMP_TRACE=/dev/full runs_on emulator ./workload
contains stderr 'trace in /dev/full is incomplete: No space left on device'
cmp stdout right
