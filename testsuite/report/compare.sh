# shellcheck shell=bash
# OFFRAMP_COMPARE names each planted mistake with its line, and changes no result.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"
# shellcheck source=testsuite/report/support/marked.sh
. "$here/support/marked.sh"

build planted

# finds MISTAKE MARK TEXT: it is found at the marked line, and the program's output is as without.
finds() {
  runs_on "$device" env OFFRAMP_COMPARE=1 ./planted "$1"
  contains stderr "^offramp: .*planted.c:$(line "$2"): in $1: (warning|note): $3"
  [ "$device" != emulator ] || ./planted "$1" | diff - stdout
}

finds_races() {
  finds missing_atomic RACING_UPDATE \
    "race on bins\[0\]: .* parallel loop at line $(line RACING_LOOP); it needs an atomic"
  finds missing_private SHARED_SCRATCH 'race on pair\[0\]: .* needs a private clause'
  finds false_promise DEPENDENCE 'race on a\[1\]: .* not independent'
}

finds_data_mistakes() {
  local stale="a\[17\] is stale .* from 17 to -2.5; an update device is missing before line"
  finds missing_update STALE_READ "$stale $(line STALE_REGION)\$"
  contains stderr 'compared 1 of 1 runs .*: 1 finding$'
  ASYNC=1 finds missing_update STALE_READ "$stale"
  finds missing_update_self LOST_WRITE 'what this writes to b never reaches the host'
  finds copyout_of_input INPUT_READ "a\[0\] is read, but was never written .*:$(line INPUT_CLAUSE) "
  finds copyout_of_part PART_CLAUSE 'b\[997\] is copied out, but was never written .* use copy'
  finds stale_cell CELL_READ 'cube\[3\]\[4\]\[1\] is stale'
  finds stale_row ROW_READ 'table\[1\]\[7\] is stale'
  finds stale_member MEMBER_READ 'world.particles\[41\].position\[2\] is stale .* from 0 to 8;'
}

export ACC_DEVICE_TYPE=emulator
for device in emulator opencl nvidia; do
  has_device $device || continue
  finds_data_mistakes
  finds_races
done

# A race is found even if no two iterations ever run at once.
device=multicore
ACC_NUM_CORES=1 finds_races
contains stderr 'ACC_DEVICE_TYPE=emulator checks those too'

device=emulator
finds stale_and_unchecked UNCHECKED 'a\[900\] is stale .* if this region reads it'
finds short_section PAST_THE_END 'p\[999\] is outside the data'
OFFRAMP_EMULATOR_DEVICES=2 OFFRAMP_SPLIT=1 finds missing_update STALE_READ 'a\[17\] is stale'

# Rounding is within the usual tolerance, but not within a strict one.
runs_on emulator env OFFRAMP_COMPARE=1 ./planted rounding copy_in_loop new_input
contains stderr 'compared 1,221 of 1,221 runs .*: 0 findings$'
lacks stderr 'warning|note'
differs="planted.c:$(line SUM): .*sum differs: it is 14.39[0-9]* on the device, but 14.357358 when"
runs_on emulator env OFFRAMP_COMPARE=rel=6 ./planted rounding
contains stderr "$differs .*\(tolerance 1.44e-05\)"
runs_on emulator env OFFRAMP_COMPARE=1 PCAST_COMPARE=abs=3,patchall ./planted rounding
contains stderr "$differs .*\(tolerance 0.001\)"
contains stderr 'PCAST_COMPARE has "patchall", which has no effect'
runs_on emulator env OFFRAMP_COMPARE=1 PGI_COMPARE=abs=1 ./planted rounding
contains stderr ': 0 findings$'

runs_on emulator env OFFRAMP_COMPARE=0 ./planted missing_update
lacks stderr '^offramp'
OFFRAMP_COMPARE=stop refuses 'error: a\[17\] is stale' ./planted missing_update
OFFRAMP_COMPARE=yes refuses 'OFFRAMP_COMPARE has "yes", but must be' ./planted missing_update
