# Directives move the bytes that they name, once, and no others.
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"

offramp-gcc -O2 -I"$testsuite/include" "$here/support/traffic.c" -o traffic
ACC_DEVICE_TYPE=emulator OFFRAMP_NOTIFY=2 ./traffic 2>stderr

# moves DIRECTION FUNCTION SIZES
moves() {
  local sizes
  sizes=$(sed -n "s/^$1 emulator data .* function=$2 .* bytes=//p" stderr | xargs)
  [ "$sizes" = "$3" ] || fail "$2: the sizes of its ${1}s are \"$sizes\", not \"$3\""
}
moves upload overlapping "100 50"
moves download overlapping 60
moves upload strided "5 5 5"
moves download touching_rows 1000
moves upload nothing ""
moves upload constant_table 500
moves download constant_table ""
lacks stderr ^launch
