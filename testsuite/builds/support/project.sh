# shellcheck shell=bash
# What the tests of build systems share: a user's sources in this folder, and an installation.
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"

cp "$testsuite"/driver/support/{fill,main}.c "$testsuite"/builds/support/project/* .
unset MAKEFLAGS MAKELEVEL CFLAGS CXXFLAGS CPPFLAGS LDFLAGS
export CC=$OFFRAMP_GCC CXX=$OFFRAMP_GXX

needs_program() {
  command -v "$1" >/dev/null || exit 77
}

quietly() {
  "$@" >log 2>&1 || fail "$* failed: $(tail -n 30 log)"
}

# Sets $libdir.
install_here() {
  quietly make -C "$build" install DESTDIR="$PWD/staged"
  libdir=$(dirname "$(find "$PWD/staged" -name libofframp.so)")
  sed -i "s|^libdir=.*|libdir=$libdir|" "$libdir/pkgconfig/offramp.pc"
  export PKG_CONFIG_PATH=$libdir/pkgconfig
}
