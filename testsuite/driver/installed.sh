# An installation works through its drivers and pkg-config, also after it is moved.
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"

sources=("$here"/support/{fill,main}.c)
env -u MAKEFLAGS make -s -C "$build" install DESTDIR="$PWD/staged" >install.log 2>&1 ||
  fail "$(cat install.log)"
libdir=$(dirname "$(find "$PWD/staged" -name libofframp.so)")
read -ra flags <<<"$(PKG_CONFIG_PATH=$libdir/pkgconfig \
  pkg-config --define-variable=libdir="$libdir" --cflags --libs offramp)"
"$OFFRAMP_GCC" "${sources[@]}" "${flags[@]}"
runs_on emulator ./a.out

# A distribution links the plugin into GCC's own folder, for -fplugin=offramp.
mkdir plugins
ln -s "$libdir/offramp/offramp.so" plugins
"$OFFRAMP_GCC" -iplugindir=plugins -fplugin=offramp "${sources[@]}" -L"$libdir" -lofframp
runs_on emulator env LD_LIBRARY_PATH="$libdir" ./a.out

mv staged 'moved, 100% away'
"$(find "$PWD" -name offramp-gcc)" "${sources[@]}"
runs_on emulator ./a.out
ldd a.out >libraries
contains libraries 'moved, 100% away.*/libofframp'
"$(find "$PWD" -name offramp-info)" >info
