# A unit with no directives compiles to the same assembly with and without the plugin.
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"

compare() {
  local plain=$1 ours=$2
  shift 2
  "$plain" -gno-record-gcc-switches -S "$@" -o plain.s
  "$ours" -gno-record-gcc-switches -S "$@" -o ours.s
  diff plain.s ours.s || fail "the assembly differs with $*"
}

for options in -O0 '-O2 -g' '-O3 -fopenmp' '-O2 -fopenmp-simd'; do
  read -ra words <<<"$options"
  compare "$OFFRAMP_GCC" offramp-gcc "${words[@]}" "$here/support/plain.c"
  compare "$OFFRAMP_GXX" offramp-g++ "${words[@]}" -include vector "$here/support/plain.c"
done
