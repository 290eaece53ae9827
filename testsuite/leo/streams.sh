# shellcheck shell=bash
# On a GPU, small regions follow each other with no wait, and streams keep the order of their data.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"
# shellcheck source=testsuite/device/support/stand-ins.sh
. "$testsuite/device/support/stand-ins.sh"

[ "${built_with_cuda-}" != no ] || exit 77
use_stand_in_cuda
export ACC_DEVICE_TYPE=nvidia
flags=(-O2 -fopenmp -fplugin-arg-offramp-gpu=sm_90)

# expect CASE PATTERN: the order of its launches (L) and waits (w).
expect() {
  local order
  order=$(./chain "$1" 2>&1 | sed '1,/^start/d' | sed -n 's/^gpu: launch.*/L/p; s/^gpu: wait/w/p' |
    tr -d '\n')
  [[ $order =~ ^$2$ ]] || fail "$1: expected $2, not $order"
}

offramp-gcc "${flags[@]}" "$here/support/chain.c" -o chain
expect plain 'LwL{9}w'
expect prints '(Lw){10}'

offramp-gcc "${flags[@]}" -fplugin-arg-offramp-keep -I"$testsuite/include" "$here/signals.c" -o signals
use_kernels_of signals*.cu
runs_on nvidia ./signals
