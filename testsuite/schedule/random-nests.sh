# Random nests give the serial answer.  SEEDS="1 2 3" tries others.
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"

for seed in ${SEEDS:-1}; do
  "$here/support/nests.py" "$seed" 12 >nests.c
  offramp-gcc -O1 -w -I"$testsuite/include" -I"$here/support" -fplugin-arg-offramp-gpu=none \
    nests.c -o nests -lm
  for device in emulator opencl; do
    runs_on $device ./nests
  done
done
