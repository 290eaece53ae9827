# run-case fails each run that breaks a rule: every other execution test rests on it.
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"

# judged STATUS PROGRAM RULE...: run-case gives STATUS for the shell text PROGRAM on the emulator.
judged() {
  local status=0
  printf '#!/bin/sh\nlaunch() { echo "launch $%d kernel  line=1" >&2; }\n%s\n' 1 "$2" >program
  chmod +x program
  printf '%s\n' "${@:3}" >rules
  "$testsuite/lib/run-case" . emulator >verdict || status=$?
  [ "$status" -eq "$1" ] || fail "status $status for: ${*:2}"
}

judged 0 'launch emulator'
judged 1 'true'
judged 1 'launch emulator; false'
judged 1 'launch emulator; launch multicore'
judged 0 'launch emulator; launch host' 'also-on host'
judged 1 'launch emulator; launch emulator' 'launches 1'
judged 1 'launch emulator' 'launches 0'
judged 0 'echo a; echo b' 'launches 0' 'stdout ^a' 'stdout ^b'
judged 1 'echo b; echo a' 'launches 0' 'stdout ^a' 'stdout ^b'
judged 0 'echo why >&2; false' 'fails yes' 'stderr why'
judged 1 'echo why >&2' 'fails yes' 'stderr why'
judged 1 "echo why >&2; exit $((128 + 11))" 'fails yes' 'stderr why'

printf '#!/bin/sh\necho 1\n' >oracle
chmod +x oracle
judged 0 'launch emulator; echo 1'
judged 1 'launch emulator; echo 2'
