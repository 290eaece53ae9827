# A fixed set of random programs in each dialect gives the serial answer, and runs every rewrite.
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"

needs_device opencl
campaign() {
  "$here/support/campaign" . --options="-O1 -march=native" "$@" >summary || fail "$(cat summary)"
}

campaign --dialects openacc --count 75 --batch 75
campaign --dialects sunway --count 20
campaign --dialects leo --count 20 --devices emulator
contains summary "^dialects: openacc [1-9][0-9]+, sunway [1-9][0-9]+, leo [1-9][0-9]+"
lacks summary "^rewrites:.* 0(,|$)"
