# Regions that are cut into slices, on one device or between several, give the serial answer.
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"
# shellcheck source=testsuite/device/support/stand-ins.sh
. "$testsuite/device/support/stand-ins.sh"

offramp-gcc -O2 -I"$testsuite/include" "$here/support/slices.c" -o slices -lm
"$OFFRAMP_GCC" -O2 -I"$testsuite/include" "$here/support/slices.c" -o serial -lm
export ACC_NUM_CORES=3 OMP_NUM_THREADS=3
small=7 medium=100 large=12500
for rows in $small $medium $large; do
  ./serial "$rows" >"serial$rows" 2>/dev/null
done

# check DEVICE ROWS
check() {
  runs_on "$1" ./slices "$2"
  diff "serial$2" stdout
}

# launches CASE: the device's number for each launch.
launches() {
  awk -v name="$1" '$1 == "case" { inside = $2 == name } inside' stderr |
    sed -n 's/^launch .* device=\([0-9]*\) .*/\1/p'
}

# used 'NUMBER...' CASE...: each case launched on just those devices.
used() {
  local wanted=$1 name got
  shift
  for name; do
    got=$(launches "$name" | sort -u | xargs)
    [ "$got" = "$wanted" ] || fail "$name launched on devices $got, not $wanted"
  done
}

# shared 'NUMBER...' CURRENT
shared() {
  used "$1" plain same_array halos present_halos half_present downward red_black gather reductions \
    real_sum queued
  used "$2" transposed early_read overlapping two_sections
}

pipelined() {
  local name
  for name in plain same_array halos red_black gather reductions; do
    (($(launches $name | wc -l) >= 3)) || fail "$name was not cut into slices"
  done
  for name in real_sum queued early_read; do
    (($(launches $name | wc -l) < 3)) || fail "$name was cut into slices"
  done
}

check emulator $medium
[ "$(launches plain)" = 0 ] || fail "a small region was cut into slices"
check emulator $large
pipelined

# The emulator fills new memory with a pattern, so even unwritten bytes can be compared.
ACC_NUM_CORES=1 runs_on emulator ./slices $large partly
mv stdout whole
runs_on emulator ./slices $large partly
(($(launches partly_written | wc -l) >= 3))
diff whole stdout

export OFFRAMP_EMULATOR_DEVICES=3
check emulator $small
used 0 plain
export OFFRAMP_SPLIT=1
check emulator $small
shared "0 1 2" 0
ACC_DEVICE_NUM=1 check emulator $medium
shared "0 1 2" 1
runs_on emulator ./slices $large partly
used "0 1 2" partly_written
diff whole stdout
OFFRAMP_SPLIT=yes ACC_DEVICE_TYPE=emulator refuses OFFRAMP_SPLIT ./slices $small

if has_device nvidia; then
  OFFRAMP_SPLIT=0 OMP_NUM_THREADS=8 ACC_NUM_CORES=8 check nvidia $large
  pipelined
fi
use_pocl
export POCL_DEVICES='pthread pthread'
check opencl $medium
shared "0 1" 0
