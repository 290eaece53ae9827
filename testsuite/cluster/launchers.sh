# Each launcher's variables give a rank its own device and its share of the cores.
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"

"$OFFRAMP_GCC" -D_GNU_SOURCE -shared -fPIC "$here/support/cores.c" -o cores.so
offramp-gcc -O2 -fopenmp -fplugin-arg-offramp-gpu=none "$here/support/place.c" -o place
unset ACC_NUM_CORES OMP_NUM_THREADS "${!SLURM_@}"
export ACC_DEVICE_TYPE=emulator OFFRAMP_EMULATOR_DEVICES=4

# takes DEVICE THREADS VARIABLE=VALUE... PROGRAM [ARGUMENT]
takes() {
  env LD_PRELOAD="$PWD/cores.so" "${@:3}" >stdout
  contains stdout "^device=$1 threads=$2$"
}

for family in OMPI MV2 MVP; do
  takes 3 6 ${family}_COMM_WORLD_LOCAL_{RANK=3,SIZE=4} ./place
done
takes 1 4 MPI_LOCALRANKID=5 MPI_LOCALNRANKS=6 ./place
takes 2 1 PALS_LOCAL_RANKID=2 PALS_LOCAL_SIZE=30 ./place

step=(SLURM_LOCALID=2 'SLURM_STEP_TASKS_PER_NODE=4(x2),3')
takes 2 6 "${step[@]}" SLURM_NODEID=1 ./place
takes 2 8 "${step[@]}" SLURM_NODEID=2 ./place
takes 2 3 "${step[@]}" SLURM_CPUS_ON_NODE=12 ./place
takes 1 12 "${step[@]}" MPI_LOCALRANKID=1 MPI_LOCALNRANKS=2 ./place
takes 0 "$(nproc)" SLURM_LOCALID=0 SLURM_TASKS_PER_NODE=48 ./place
refuses 'TASKS_PER_NODE is .*no count for node 3' env "${step[@]}" SLURM_NODEID=3 ./place
refuses 'MPI_LOCALRANKID is "x"' env MPI_LOCALRANKID=x ./place

# Bound to its own cores, bound to a socket with another rank, and given one device.
export MPI_LOCALRANKID=3 MPI_LOCALNRANKS=4
takes 3 2 BOUND_CORES=2 ./place
takes 3 6 BOUND_CORES=12 ./place
takes 0 6 OFFRAMP_EMULATOR_DEVICES=1 ./place
takes 0 6 ACC_DEVICE_TYPE=multicore ./place

# The environment and the program have the last word.
takes 0 7 ACC_DEVICE_NUM=0 ACC_NUM_CORES=7 ./place
takes 3 9 OMP_NUM_THREADS=9 ./place
takes 1 13 ./place choose
