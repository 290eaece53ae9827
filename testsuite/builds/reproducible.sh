# The same sources give the same bytes, whatever their folder and their times.
# shellcheck source=testsuite/builds/support/project.sh
. "${here:?}/support/project.sh"

build_in() {
  mkdir -p "$1"
  cp "$testsuite"/../doc/examples/heat.c "$testsuite"/include/check.h \
    "$testsuite"/outline/{cxx.cc,large-private.c} "$1"
  touch -d "$2" "$1"/*
  (
    cd "$1"
    set -- -O2 -g -ffile-prefix-map="$PWD"=.
    offramp-gcc "$@" "$PWD/heat.c" -lm
    offramp-gcc "$@" -c -fplugin-arg-offramp-gpu=none "$PWD/large-private.c"
    offramp-g++ "$@" -c -fplugin-arg-offramp-gpu=none cxx.cc
  )
}

build_in first yesterday
build_in 'second/folder' 'last week'
diff -r first second/folder
lacks first/a.out "$PWD"
runs_on emulator first/a.out

# A diagnostic still names the real file.
printf '%s\n' 'void f(int *a) {' '#pragma acc parallel loop' \
  'for (int i = 1; i < 99; i++) a[i] = a[i - 1] + 1; }' >carried.c
offramp-gcc -c -ffile-prefix-map="$PWD"=/elsewhere "$PWD/carried.c" 2>messages
contains messages "^$PWD/carried.c:3:[0-9]+: warning"
