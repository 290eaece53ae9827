# Four ranks of the halo example take four devices, and give the answer of one serial rank.
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"

[[ $(mpirun --version 2>&1) == *"Open MPI"* ]] && command -v mpicc >/dev/null || exit 77
example=$testsuite/../doc/examples/halo.c
OMPI_CC=$OFFRAMP_GCC mpicc -O2 "$example" -lm -o serial
OMPI_CC=offramp-gcc mpicc -O2 -Wall -Wextra -Werror -fplugin-arg-offramp-gpu=none "$example" -lm -o halo
objdump -p "$build/lib/libofframp.so" >headers
lacks headers 'NEEDED.*mpi'

keep_mpi_local
on_ranks() {
  mpirun -np "$@" </dev/null
}

on_ranks 1 ./serial >expected
contains expected '^last change: 0\.[0-9]*[1-9]'

export ACC_DEVICE_TYPE=emulator OFFRAMP_EMULATOR_DEVICES=4 OFFRAMP_NOTIFY=1
for route in staged direct; do
  # shellcheck disable=SC2016 # Each rank expands these.
  on_ranks 4 bash -c 'exec ./halo "$0" 2>"launches.$OMPI_COMM_WORLD_RANK"' $route >stdout
  diff expected stdout
  for rank in 0 1 2 3; do
    [ "$(grep -c "^launch emulator kernel .* device=$rank " launches.$rank)" = 100 ] ||
      fail "rank $rank did not take 100 steps on its own device: $(tail -n 5 launches.$rank)"
  done
done
