# shellcheck shell=bash
# The trace is JSON whose slices nest on each track, whatever the names in it and however the
# program ends.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"
# shellcheck source=testsuite/report/support/marked.sh
. "$here/support/marked.sh"

# list FILE: checks it, and leaves a line for each slice in ./slices.
list() {
  python3 -X utf8 "$here/support/slices.py" "$1" >slices
}

build tour
for device in multicore emulator opencl nvidia; do
  has_device $device || continue
  runs_on $device env OFFRAMP_TRACE=trace.json ./tour
  list trace.json
  counts 1003 "^host: tour\|thread 1\|parallel tour.c:$(line SCALE)\|" slices
  counts 1003 "^$device device 0 .*\|synchronous queue\|kernel tour.c:$(line SCALE)\|" slices
  [ $device = multicore ] && continue
  counts 1 "^$device device 0 .*\|queue 3\|kernel " slices
  counts 1 "^$device device 0 .*\|queue 3\|download b\[0:10\]\|tour.c\|40\$" slices
  counts 1 "^$device device 0 .*\|synchronous queue\|upload a\[0:N\]\|tour.c\|20000\$" slices
  contains slices '^host: tour\|thread 1\|wait for queue 3\|'
done

export ACC_DEVICE_TYPE=emulator OFFRAMP_TRACE=trace.json
./tour fork >/dev/null
list trace.json
counts 1003 '\|parallel ' slices
OFFRAMP_TIME=1 ./tour worker >/dev/null 2>stderr
list trace.json
counts 1003 '\|parallel ' slices
counts 1 '^offramp: profile of' stderr
refuses 'absent is not present' ./tour absent
list trace.json
contains trace.json '"name":"error".*absent is not present'

# A second process leaves the first one's trace alone.
cp trace.json first.json
flock trace.json ./tour >/dev/null
cmp trace.json first.json
list trace.[0-9]*.json

odd=$'a "b" \\ \t é \xff.c'
cp tour.c "$odd"
offramp-gcc -O1 -fplugin-arg-offramp-gpu=none "$odd" -o odd
./odd >/dev/null
list trace.json
grep -qF $'|a "b" \\ \t é ÿ.c|' slices

OFFRAMP_TRACE=no/such/folder.json refuses 'no/such/folder.json, which cannot be written' ./tour
OFFRAMP_TRACE=/dev/full ./tour >stdout 2>stderr
contains stdout '^1$'
contains stderr 'warning: the trace in /dev/full is incomplete'
