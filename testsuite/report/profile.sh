# shellcheck shell=bash
# The profile's counts, bytes and advice, in offramp's layout and in PGI's.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"
# shellcheck source=testsuite/report/support/marked.sh
. "$here/support/marked.sh"

build tour
time='[0-9,]+\.[0-9]{3}' rate='[0-9,]+\.[0-9]'
for device in multicore emulator opencl nvidia; do
  has_device $device || continue
  runs_on $device env OFFRAMP_TIME=1 ./tour
  contains stderr "^offramp: profile of $device device 0 "
  contains stderr "^tour.c:$(line SCALE): in scale: parallel, reached 1,003 times, held the host for $time ms"
  counts 1 "^  launches at line $(line SCALE) +1,003 +$time +40,120,000 +$rate\$" stderr
  lacks stderr "^  launches at line $(line SCALE) +1,003 +0\.000 |advice"
  [ $device = multicore ] && continue
  counts 2 "^  uploads +1 +$time +20,000 +$rate\$" stderr
  counts 1 "^  downloads +2 +$time +20,040 +$rate\$" stderr
done

export ACC_DEVICE_TYPE=emulator
OFFRAMP_TIME=1 ./tour fork 2>stderr >/dev/null
counts 1 '^offramp: profile of' stderr

times='time(us): total=N max=N min=N avg=N'
PGI_ACC_TIME=1 ./tour 2>&1 >/dev/null | sed -E 's/(total=|max=|min=|avg=|^    time.us.: )[0-9,]+/\1N/g' >layout
diff - layout <<END

Accelerator Kernel Timing data
tour.c
  main  emulator  devicenum=0
    time(us): N
    $(line DATA): data region reached 2 times
        $(line DATA): data copyin transfers: 1
             device $times
        $(line LAST): data copyout transfers: 1
             device $times
    $(line KERNELS): compute region reached 1 time
        $(($(line KERNELS) + 1)): kernel launched 1 time
            grid: [1]  block: [1]
             device $times
            elapsed $times
    $(line KERNELS): data region reached 2 times
    $(line UPDATE): update directive reached 1 time
        $(line UPDATE): data copyout transfers: 1
             device $times
tour.c
  scale  emulator  devicenum=0
    time(us): N
    $(line SCALE): compute region reached 1003 times
        $(line SCALE): kernel launched 1003 times
            grid: [1]  block: [1]
             device $times
            elapsed $times
    $(line SCALE): data region reached 2006 times
END

build planted
runs_on emulator env OFFRAMP_TIME=1 ./planted copy_in_loop
contains stderr "^offramp: planted.c:$(line REPEATED_COPY): in copy_in_loop: advice: a was uploaded 1,200 times: put a data region around line $(line TIME_LOOP)\$"
runs_on emulator env OFFRAMP_TIME=1 ./planted new_input
lacks stderr advice

ACC_NUM_CORES=2 runs_on emulator env OFFRAMP_TIME=1 OFFRAMP_TRACE=trace.json ./planted in_slices
slices=$(grep -c '^launch ' stderr)
((slices > 1))
counts 2 "^  uploads +$slices +$time +25,165,824 " stderr
lacks stderr advice
python3 "$here/support/slices.py" trace.json >listed
counts "$slices" '^emulator device 0 .*\|kernel ' listed

has_device opencl || exit 0
runs_on opencl env OFFRAMP_TIME=1 ./planted serial_kernel
contains stderr "planted.c:$(line ONE_THREAD): .*advice: the kernel at line [0-9]+ ran on one thread"
