# shellcheck shell=bash
# Times come from CUDA's events, against a stand-in for which everything takes 0.25 ms.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"
# shellcheck source=testsuite/device/support/stand-ins.sh
. "$testsuite/device/support/stand-ins.sh"

[ "${built_with_cuda-}" != no ] || exit 77
compile support/tour.c

use_stand_in_cuda
runs_on nvidia env OFFRAMP_TIME=1 NVCOMPILER_ACC_TIME=1 OFFRAMP_TRACE=trace.json ./tour
contains stderr '^  launches at line [0-9]+ +1,003 +250\.750 +40,120,000 +0\.2$'
contains stderr '^  downloads +2 +0\.500 +20,040 '
contains stderr '^  scale  NVIDIA  devicenum=0$'
contains stderr '^             device time\(us\): total=250,750 max=250 min=250 avg=250$'
python3 "$here/support/slices.py" trace.json >slices
contains slices '^nvidia device 0 .*\|queue 3\|kernel '
