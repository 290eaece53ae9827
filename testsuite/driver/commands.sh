# offramp-gcc does what gcc does at every stage, and links the runtime only when gcc links.
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"

cp "$here"/support/{fill,main}.c .

[ "$(offramp-gcc --version)" = "$("$OFFRAMP_GCC" --version)" ]
[ "$(offramp-g++ --version)" = "$("$OFFRAMP_GXX" --version)" ]
offramp-gcc -v 2>version
refuses 'no input files' offramp-gcc

offramp-gcc -Werror -c main.c 2>messages
offramp-gcc -Werror -fsyntax-only fill.c 2>>messages
offramp-gcc -MM fill.c >depends 2>>messages
contains depends '^fill.o: fill.c'
echo 'int declared;' >header.h
offramp-gcc header.h 2>>messages
[ -f header.h.gch ]
[ ! -s messages ]

offramp-gcc -E fill.c >fill.i
offramp-gcc fill.i main.o -o preprocessed
runs_on emulator ./preprocessed

offramp-gcc main.o -x c - -o piped <fill.c
runs_on emulator ./piped

echo '-c fill.c' >arguments
offramp-gcc @arguments
ar cr libfill.a fill.o
offramp-gcc main.o -L. -lfill -o archived
runs_on emulator ./archived

offramp-gcc -r fill.o main.o -o joined.o
offramp-g++ joined.o -o joined
runs_on emulator ./joined

# A program built by plain gcc needs to know nothing of a library's directives.
offramp-gcc -shared -fPIC fill.c -o libshared.so
"$OFFRAMP_GCC" main.c ./libshared.so -o shared
runs_on emulator ./shared
