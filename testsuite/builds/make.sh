# make -j with ccache and -MD: a hit runs as the original did, and a changed clause is no hit.
# shellcheck source=testsuite/builds/support/project.sh
. "${here:?}/support/project.sh"

needs_program ccache
export CCACHE_DIR=$PWD/cache
unset CCACHE_DISABLE # DejaGnu sets it.
cat >Makefile <<'END'
CFLAGS = -O2 -MD -MP
main: main.o fill.o
-include *.d
END
sed -i 's/#define FIRST 0/#include "clause.h"/; s/copyout(/MOVE(/' fill.c

build_with() {
  printf '#define FIRST 0\n#define MOVE %s\n' "$1" >clause.h
  touch -d '1 minute ago' clause.h fill.c main.c
  touch -c -d '2 minutes ago' fill.o
  quietly make -j 2 CC='ccache offramp-gcc'
}

hits() {
  ccache --print-stats | awk '/^(direct|preprocessed)_cache_hit/ { hits += $2 } END { print hits }'
}

build_with copyout
contains fill.d 'clause\.h'
runs_on emulator ./main

build_with copyin
[ "$(hits)" = 0 ]
refuses '^launch' env ACC_DEVICE_TYPE=emulator OFFRAMP_NOTIFY=1 ./main

build_with copyout
[ "$(hits)" = 1 ]
runs_on emulator ./main
