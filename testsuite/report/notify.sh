# shellcheck shell=bash
# Each bit of the notify mask, and the dump of the present table, in PGI's forms.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"
# shellcheck source=testsuite/report/support/marked.sh
. "$here/support/marked.sh"

build tour
export ACC_DEVICE_TYPE=emulator

# notify MASK: leaves the lines in ./lines.
notify() {
  OFFRAMP_NOTIFY=$1 ./tour >stdout 2>lines
  contains stdout '^1$'
}

site() {
  echo "file=tour.c function=$1 line=$(line "$2") device=0 threadid=[0-9]"
}

notify 0
counts 0 . lines

notify 1
shape='num_gangs=[0-9]+ num_workers=1 vector_length=[0-9]+ grid=[0-9]+ block=[0-9]+'
counts 1003 "^launch emulator kernel  $(site scale SCALE) $shape\$" lines
counts 1 "^launch emulator kernel  .* line=$(($(line KERNELS) + 1)) .* queue=3 $shape\$" lines
counts 1004 . lines

notify 2
diff - lines <<END
upload emulator data  file=tour.c function=main line=$(line DATA) device=0 threadid=1 variable=a[0:N] bytes=20000
download emulator data  file=tour.c function=main line=$(line UPDATE) device=0 threadid=1 queue=3 variable=b[0:10] bytes=40
download emulator data  file=tour.c function=main line=$(line LAST) device=0 threadid=1 variable=b[0:N] bytes=20000
END

notify 4
counts 1003 "^Enter compute region $(site scale SCALE)\$" lines
counts 1003 "^Leave compute tour.c scale:$(line SCALE) device=0 threadid=1\$" lines
counts 1 "^Enter enter data construct $(site main DATA)\$" lines
counts 1 "^Leave exit data tour.c main:$(line DATA) device=0" lines
counts 1 "^Enter update construct $(site main UPDATE) queue=3\$" lines
counts "$(grep -c ^Enter lines)" ^Leave lines

notify 8
counts 1 "^Explicit wait  $(site main WAIT) queue=3\$" lines
contains lines "^Implicit wait  $(site main DATA) queue=acc_async_sync\$"
lacks lines '^[^EI]'

notify 16
counts 1 "^create emulator data  devaddr=0x[0-9a-f]+ bytes=20000 $(site main DATA) variable=a\[0:N\]\$" lines
counts 1 '^alloc  emulator data  devaddr=0x.* file=\(OpenACC API\) function=acc_malloc ' lines
counts 3 '^delete emulator data  ' lines
counts "$(grep -c '^alloc  ' lines)" '^free   emulator data  ' lines

notify 2
for prefix in NVCOMPILER NV PGI; do
  env "${prefix}_ACC_NOTIFY=2" ./tour 2>&1 >/dev/null | diff - lines
done
OFFRAMP_NOTIFY=0 PGI_ACC_NOTIFY=1 ./tour 2>lines >/dev/null
counts 0 . lines
NV_ACC_NOTIFY=on refuses 'NV_ACC_NOTIFY is "on", but must be a whole number' ./tour

entry="^host:0x[0-9a-f]+ device:0x[0-9a-f]+ size:20000 presentcount:1\+0 line:$(line DATA) name:b\[0:N\]\$"
./tour dump 2>lines >/dev/null
contains lines '^Present table dump for device\[1\]: emulator 0, .*, threadid=1$'
contains lines "$entry"
counts 2 '^allocated block device:0x[0-9a-f]+ size:[0-9]+ thread:1$' lines
refuses "$entry" ./tour absent
tail -n 1 refusal >last
contains last "tour.c:$(line LAST): in main: error: absent is not present"
