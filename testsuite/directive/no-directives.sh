# A unit without directives compiles to the same assembly as without the plugin.
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"

same_assembly() {
  local plain=$1 ours=$2
  shift 2
  set -- -S -gno-record-gcc-switches "$@" "$here/support/plain.c"
  "$plain" "$@" -o plain.s
  "$ours" "$@" -o ours.s
  cmp plain.s ours.s
}

for options in '-O0' '-O0 -g -fopenmp' '-O3 -fopenmp' '-O2 -g'; do
  # shellcheck disable=SC2086
  same_assembly "$OFFRAMP_GCC" offramp-gcc $options
  # shellcheck disable=SC2086
  same_assembly "$OFFRAMP_GXX" offramp-g++ -std=c++14 $options
done
