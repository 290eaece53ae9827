# Host code uses each width of vector, whatever the user's optimisation level.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"

[[ $("$OFFRAMP_GCC" -dumpmachine) == x86_64-* ]] || exit 77

# vectorises CLAUSE STATEMENT INSTRUCTION
vectorises() {
  cat >loop.c <<END
#include <math.h>
float run(int n, float *a, float *b, float *c, float s) {
#pragma acc parallel loop present(a[:n], b[:n], c[:n]) $1
  for (int i = 0; i < n; i++)
    $2;
  return s;
}
END
  for level in -O0 -Os; do
    offramp-gcc $level -fplugin-arg-offramp-gpu=none -S loop.c
    awk '/^[a-z_].*:$/ { generated = /\.host/ } generated' loop.s >generated.s
    for register in xmm ymm zmm; do
      contains generated.s "$3.*%$register"
    done
    lacks generated.s 'call\s+(fm|sqrt)'
  done
}

vectorises '' 'c[i] = a[i] + b[i]' addps
vectorises '' 'c[i] = sqrtf(a[i])' sqrtps
vectorises '' 'c[i] = fminf(a[i], b[i])' '(min|cmp[a-z_]*)ps'
vectorises 'reduction(+:s)' 's += a[i]' addps
vectorises 'reduction(max:s)' 's = fmaxf(s, a[i])' '(max|cmp[a-z_]*)ps'
