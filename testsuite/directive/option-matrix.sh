# Capture leans on the preprocessor and on GCC's passes, so every way of running them is tried.
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"

compile() {
  offramp-gcc -Wall -Wextra -Werror -fchecking=2 -I"$testsuite/include" "$@" -lm -o forms
}

loses_no_directive() {
  runs_on emulator ./forms
  [[ $(grep -c '^launch ' stderr) == 17 ]] || fail "wrong number of launches: $*"
}

for options in -Og '-O1 -g3' '-O3 -fno-inline' '-O2 -flto' '-fopenmp' '-O2 -fopenacc' \
  '-fopenmp -save-temps' -no-integrated-cpp '-xc++ -fopenmp -O2' '-xc++ -fopenmp -save-temps' \
  '-O1 --param ggc-min-expand=0 --param ggc-min-heapsize=0' '-fvisibility=hidden -fPIC'; do
  # shellcheck disable=SC2086
  compile $options "$here/forms.c"
  loses_no_directive "$options"
done

offramp-gcc -E -I"$testsuite/include" "$here/forms.c" -o forms.i
contains forms.i '^ *#pragma acc parallel loop gang vector\(32\)'
lacks forms.i __offramp
compile forms.i
loses_no_directive preprocessed

{
  printf '\xef\xbb\xbf'
  sed 's/$/\r/' "$here/forms.c"
} >windows.c
compile windows.c
loses_no_directive 'BOM and CRLF'

# Old C, with no newline at the end of the file.
printf '%s\n' 'int a[4];' 'int main() { int i;' '#pragma acc parallel loop' \
  'for (i = 0; i < 4; i++) a[i] = i;' 'return a[3] - 3; }' >old.c
printf '#pragma acc routine(main) seq' >>old.c
compile -std=c89 -pedantic old.c
runs_on emulator ./forms

# A precompiled header gives way to its source, whose directives count.
printf '%s\n' 'static int a[4];' 'static void fill(void) {' '#pragma acc parallel loop' \
  'for (int i = 0; i < 4; i++) a[i] = i; }' >header.h
printf '%s\n' '#include "header.h"' 'int main(void) { fill(); return a[3] - 3; }' >user.c
for compiler in "$OFFRAMP_GCC" offramp-gcc; do
  "$compiler" -c -x c-header header.h -o header.h.gch
  compile user.c
  runs_on emulator ./forms
done

refuses 'cannot be used with .-fdirectives-only' offramp-gcc -E -fdirectives-only old.c
refuses 'unknown option .-fplugin-arg-offramp-inf.; the keys' offramp-gcc -fplugin-arg-offramp-inf old.c
refuses 'takes no value' offramp-gcc -fplugin-arg-offramp-keep=1 old.c
refuses 'needs a value' offramp-gcc -fplugin-arg-offramp-gpu old.c
