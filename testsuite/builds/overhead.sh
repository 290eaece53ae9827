# The plugin adds under 3% to the instructions that a unit with no directives takes to compile.
# shellcheck source=testsuite/builds/support/project.sh
. "${here:?}/support/project.sh"

needs_program valgrind

instructions() {
  valgrind --tool=cachegrind --cache-sim=no --cachegrind-out-file=/dev/null --trace-children=yes \
    "$@" -S -o /dev/null 2>&1 | awk '/I +refs:/ { gsub(",", ""); sum += $NF } END { printf "%.0f", sum }'
}

compare() {
  local plain with
  plain=$(instructions "$@")
  with=$(instructions "$@" -fplugin="$build/lib/offramp/offramp.so")
  echo "$*: $plain instructions, and $with with the plugin" | tee -a counts
  ((with > plain && with * 100 < plain * 103))
}

echo '#include <vector>' >headers.cc
compare "$CC" -O2 "$testsuite/driver/support/plain.c"
compare "$CXX" headers.cc
