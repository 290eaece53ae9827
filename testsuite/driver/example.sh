# The example of the manual gives the serial answer.
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"

example=$testsuite/../doc/examples/heat.c
"$OFFRAMP_GCC" -O2 "$example" -lm -o serial
offramp-gcc -O2 -Wall -Wextra -Werror "$example" -lm
runs_on emulator ./a.out
[ "$(cut -d '(' -f 1 stdout)" = "$(./serial | cut -d '(' -f 1)" ]
