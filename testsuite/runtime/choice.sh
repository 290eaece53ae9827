# The environment and the program choose the device together.
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"

offramp-gcc -O2 -pthread "$here/support/choose.c" -o choose
export OFFRAMP_EMULATOR_DEVICES=3

ACC_DEVICE_NUM=2 runs_on emulator ./choose
contains stderr '^launch emulator kernel  file=.*choose.c function=launch line=10 device=2 threadid=1 num_gangs=1 '
contains stderr ' device=2 threadid=2 '
ACC_DEVICE_TYPE=$' Emulator\r' ./choose >stdout
contains stdout '^main away=1 number=0$'

runs_on emulator ./choose nvidia
contains stdout '^main away=1 number=1$'
contains stdout '^thread away=1 number=1$'
runs_on multicore ./choose nvidia
contains stderr 'warning: .*ACC_DEVICE_TYPE keeps it on multicore'
contains stdout '^main away=0'
runs_on host ./choose host
ACC_DEVICE_TYPE=emulator OFFRAMP_NOTIFY=1 ./choose host >stdout 2>stderr
contains stderr '^launch multicore kernel'
lacks stderr emulator

refuses 'ACC_DEVICE_TYPE is "gpgpu", but must be' env ACC_DEVICE_TYPE=gpgpu ./choose
refuses 'there is no emulator device 3' env ACC_DEVICE_TYPE=emulator ACC_DEVICE_NUM=3 ./choose
refuses 'ACC_DEVICE_NUM is "x"' env ACC_DEVICE_NUM=x ./choose
refuses 'ACC_NUM_CORES is "0"' env ACC_DEVICE_TYPE=multicore ACC_NUM_CORES=0 ./choose
refuses 'there is no nvidia device: ' env CUDA_VISIBLE_DEVICES= ACC_DEVICE_TYPE=nvidia ./choose
refuses 'there is no nvidia device: ' env -u ACC_DEVICE_TYPE CUDA_VISIBLE_DEVICES= ./choose nvidia
