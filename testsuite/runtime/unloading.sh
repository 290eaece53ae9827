# An unloaded library leaves nothing behind for the next one at its address.
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"

for factor in 2 3; do
  offramp-gcc -O2 -fPIC -shared -DFACTOR=$factor "$here/support/library.c" -o "library$factor.so"
done
offramp-gcc -O2 -I"$testsuite/include" "$here/support/loader.c" -o loader -ldl
for device in multicore emulator opencl nvidia; do
  if has_device $device; then
    runs_on $device ./loader ./library2.so ./library3.so ./library2.so
  fi
done
