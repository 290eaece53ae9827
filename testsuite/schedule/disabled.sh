# Each rewrite can be switched off alone: the code changes, and the results do not.
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"

build() {
  offramp-gcc -O1 -I"$testsuite/include" -fplugin-arg-offramp-gpu=none -fplugin-arg-offramp-keep \
    "$@" -o program -lm
  cat ./*.offramp.cl ./*.offramp.answer.ir | cksum
  rm ./*.offramp.*
}

check() {
  local source=$1 rewrite usual
  shift
  usual=$(build "$source")
  for rewrite; do
    [ "$(build "$source" -fplugin-arg-offramp-disable="$rewrite")" != "$usual" ]
    for device in multicore opencl; do
      runs_on $device ./program
    done
  done
}

check "$here/layouts.c" unroll distribute collapse interchange interleave widen neighbours stage strips simd
check "$here/rows.c" inner-lanes teams split
check "$here/solvers.c" forward ahead
check "$here/tiles.c" tile
check "$here/bins.c" privatise
check "$testsuite/sunway/whole.c" entire

refuses "there is no rewrite called 'tiles'" offramp-gcc -c -I"$testsuite/include" \
  -fplugin-arg-offramp-disable=tiles "$here/bins.c"
