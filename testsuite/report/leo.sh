# shellcheck shell=bash
# The tools follow LEO's directives too, and give their remedies in LEO's words.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"
# shellcheck source=testsuite/report/support/marked.sh
. "$here/support/marked.sh"

build offloads -fopenmp
runs_on emulator env OFFRAMP_COMPARE=1 ./offloads
contains stderr ":$(line STALE): .*warning: a\[12\] is stale on the device: .*an offload_transfer is missing"
contains stderr ":$(line RACE): .*warning: race on bins\[0\]"
contains stdout '^0$'

runs_on emulator env OFFRAMP_TIME=1 OFFRAMP_TRACE=trace.json ./offloads
contains stderr ': in main: offload, reached 5 times'
contains stderr "advice: b was uploaded 5 times: keep it on the card, .* line $(line TIME_LOOP)\$"
python3 "$here/support/slices.py" trace.json >slices
counts 6 '^emulator device 0 .*\|kernel offloads.c:' slices
counts 1 '^emulator device 0 .*\|queue [0-9]+\|upload a\|offloads.c\|8000$' slices

for mistake in ASKS_FOR_FREED_DATA WAITS_FOR_NO_SIGNAL; do
  env $mistake=1 ACC_DEVICE_TYPE=emulator OFFRAMP_TRACE=trace.json ./offloads >stdout 2>stderr &&
    fail "$mistake is no error"
  contains stderr '^offload error: '
  python3 "$here/support/slices.py" trace.json >slices
  contains trace.json '"name":"error"'
done
