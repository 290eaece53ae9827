# shellcheck shell=bash
# LEO's environment variables, and the options that say what happens with no device.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"

compile() {
  offramp-gcc -O1 -fopenmp -fplugin-arg-offramp-gpu=none "$@"
}
compile -c -qoffload-attribute-target=mic "$here/support/unmarked.c"
compile "$here/support/where.c" unmarked.o -o mandatory
compile -qoffload=optional "$here/support/where.c" unmarked.o -o optional
compile -qno-offload "$here/support/where.c" unmarked.o -o ignored
unset OMP_NUM_THREADS
export ACC_DEVICE_TYPE=emulator OFFRAMP_EMULATOR_DEVICES=3 ACC_NUM_CORES=2 COLOUR=red

# prints PATTERN [NAME=VALUE]... COMMAND...
prints() {
  local pattern=$1
  shift
  env "$@" >stdout
  contains stdout "$pattern"
}

prints '^device 1 of 3, physical 1, 2 threads, colour red, level 1$' ./mandatory 4
contains stdout '^status 0 on 1, ran 1$'
prints '^device 1 of 2, physical 2, 5 threads' OFFLOAD_DEVICES='0, 2,7' OMP_NUM_THREADS=5 ./mandatory 3
prints '^device 0 of 3' ACC_DEVICE_TYPE=multicore ./mandatory -1

prints '^device 0' DEEP=1 MIC_STACKSIZE=100M ./mandatory
MIC_STACKSIZE=large refuses 'MIC_STACKSIZE is "large"' ./mandatory

prints '2 threads, colour none' MIC_ENV_PREFIX=MIC OMP_NUM_THREADS=5 ./mandatory
prefixed=(MIC_ENV_PREFIX=PHI PHI_OMP_NUM_THREADS=6 PHI_COLOUR=blue PHI_1_COLOUR=green
  'PHI_2_ENV=OMP_NUM_THREADS=7|COLOUR=grey')
prints '6 threads, colour blue' "${prefixed[@]}" ./mandatory 0
prints '6 threads, colour green' "${prefixed[@]}" ./mandatory 1
prints '7 threads, colour grey' "${prefixed[@]}" ./mandatory 2

OFFLOAD_DEVICES=none refuses 'device is not available' ./mandatory
contains refusal '^status 2 on -1, ran 0$'
prints '^device -1 of 0, physical -1, .*level 2$' OFFLOAD_DEVICES=none ./optional
contains stdout '^status 2 on -1, ran 0$'
prints '^device -1 of 3, .*level 2$' ./ignored
contains stdout '^status 1 on -1, ran 1$'

OFFLOAD_REPORT=2 ./mandatory 1 | sed 's/[0-9]*\.[0-9]*(sec/T(sec/; s/ [^ ]*\/where/ where/' |
  head -n 8 >report
diff - report <<'END'
[Offload] [MIC 1] [File]                    where.c
[Offload] [MIC 1] [Line]                    14
[Offload] [MIC 1] [Tag]                     Tag 0
[Offload] [HOST]  [Tag 0] [CPU Time]        T(seconds)
[Offload] [MIC 1] [Tag 0] [CPU->MIC Data]   100 (bytes)
[Offload] [MIC 1] [Tag 0] [MIC Time]        T(seconds)
[Offload] [MIC 1] [Tag 0] [MIC->CPU Data]   4 (bytes)

END
prints 'MIC Time' OFFLOAD_REPORT=1 ./mandatory
lacks stdout 'Data|Tag 1'
prints '\[Var\] +values +CPU->MIC +100 ' OFFLOAD_REPORT=3 ./mandatory
OFFLOAD_REPORT=much ./mandatory >stdout 2>stderr
contains stderr 'OFFLOAD_REPORT is "much"'
lacks stdout Offload
