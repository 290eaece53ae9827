# A fixed set of random programs in each dialect gives the serial answer, and runs every rewrite.
# If a change to the generator leaves one out, a campaign's tally lists seeds that reach it.
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"

needs_device opencl
campaign() {
  "$here/support/campaign" . --options="-O1 -march=native" "$@" >summary || fail "$(cat summary)"
}

campaign --dialects openacc --count 50
campaign --dialects sunway,leo --first 101 --count 25
campaign --dialects leo --first 207 --count 1
contains summary "^dialects: openacc [1-9][0-9], sunway [1-9][0-9], leo [1-9][0-9]$"
lacks summary "^rewrites:.* 0(,|$)"
