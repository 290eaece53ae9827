# shellcheck shell=bash
# Input past a limit is refused, and input just within it compiles, in 2 GB and 10 s.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"

repeat() {
  local blanks
  printf -v blanks '%*s' "$1" ''
  printf '%s' "${blanks// /$2}"
}

# program DIRECTIVE [STATEMENT] [DECLARATIONS]: the directive is on line 3.
program() {
  printf '%s\n' "int a[8], n; ${3-}" 'void f(void) {' "#pragma $1" "${2-a[0]++;}" '}' >case.c
}

compile() (
  ulimit -v $((2 << 20)) -t 10
  offramp-gcc -fplugin-arg-offramp-gpu=none -fdiagnostics-plain-output -O2 -S -x "${language:-c}" case.c
)

is_refused() {
  local language
  for language in c c++; do
    refuses "^case.c:[0-9:]+ (fatal )?error: .*$1" compile
  done
}

nest() {
  for level in $(seq "$1"); do
    printf 'for (int i%d = 0; i%d < n; i%d++) ' "$level" "$level" "$level"
  done
}

# Length
program "acc serial if($(repeat 30000 'n + ') 1)"
compile
program "acc serial if($(repeat 33000 'n + ') 1)"
is_refused 'more than 65536 tokens'
endless=$'\n#define M0 n +\n'$(for i in $(seq 60); do echo "#define M$i M$((i - 1)) M$((i - 1))"; done)
program 'acc serial if(M60 1)' 'n++;' "$endless"
is_refused 'more than 65536 tokens'
program 'offload target(mic) if(M60 1)' 'n++;' "$endless"
is_refused 'more than 65536 tokens'

# Variables
names=$(seq -s , -f 'v%g' 2000)
program "acc data copy($names)" 'n++;' "int $names;"
compile
names=$(seq -s , -f 'v%g' 30000)
program "acc data copy($names)" 'n++;' "int $names;"
is_refused 'more than 4096 variables'

# Nesting
program "acc serial if($(repeat 255 '(')n$(repeat 255 ')'))"
compile
program "acc serial if($(repeat 30000 '(')n$(repeat 30000 ')'))"
is_refused 'nested more than 256 deep'
program 'acc parallel loop collapse(32)' "$(nest 32) a[i1 % 8] = 1;"
compile
program 'acc parallel loop collapse(33)' "$(nest 33) a[i1 % 8] = 1;"
is_refused 32
program 'acc kernels' "$(nest 63) a[i1 % 8] = 1;"
compile
program 'acc kernels' "$(nest 2000) a[i1 % 8] = 1;"
is_refused 'nested more than 64 deep'
program 'acc data copy(a)' "$(repeat 5000 '_Pragma("acc data copy(a)") ') n++;"
is_refused 'nested more than 64 deep'
program 'acc serial' "$(seq -f 'if (a[0] < %g) a[1] = a[1] * 3 + n; else' 1500) n++;"
compile 2>warnings
contains warnings 'warning: this region will run on one host thread.*nest more than 1000 deep'

# Rank
program "acc serial copy(m$(repeat 16 '[0:2]'))" "m$(repeat 16 '[n]')++;" "char m$(repeat 16 '[2]');"
compile
program "acc serial copy(m$(repeat 17 '[0:2]'))" 'n++;' "char m$(repeat 17 '[2]');"
is_refused 'at most 16 subscripts'
