# Routines and their variables are found in other files, archives and shared libraries.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"

compile() {
  offramp-gcc -Wall -Wextra -Werror -fchecking=2 -I"$testsuite/include" "$@"
}

runs_everywhere() {
  for device in host multicore emulator opencl nvidia; do
    if has_device $device; then runs_on $device "$@"; fi
  done
}

sources=$here/support
compile -O2 -fPIC -c "$sources"/{caller,middle,leaf}.c
compile caller.o middle.o leaf.o -o objects
runs_everywhere ./objects

ar rcs libroutines.a middle.o leaf.o
compile caller.o libroutines.a -Wl,--gc-sections -o archive
runs_everywhere ./archive

compile -shared leaf.o -o libleaf.so
compile -shared middle.o -L. -lleaf -o libmiddle.so
compile caller.o -L. -lmiddle -lleaf -o shared
LD_LIBRARY_PATH=$PWD runs_everywhere ./shared

compile -O2 -g -flto "$sources"/{caller,middle,leaf}.c -o whole
runs_everywhere ./whole

# Threads can also call a routine that was compiled without offramp.
"$OFFRAMP_GCC" -c "$sources/leaf.c" -o plain.o
compile caller.o middle.o plain.o -o mixed
runs_on multicore ./mixed
