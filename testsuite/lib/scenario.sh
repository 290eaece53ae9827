# shellcheck shell=bash
# The start of every scripted test: any failing command fails the test and is named.
# SPDX-License-Identifier: GPL-3.0-or-later
set -Eeuo pipefail
trap 'echo "${BASH_SOURCE[0]##*/}:$LINENO: failed: $BASH_COMMAND" >&2' ERR

# From lib/run-suite: the folders of this test, the suite and the build, and GCC with no plugin.
: "${here:?}" "${testsuite:?}" "${build:?}" "${OFFRAMP_GCC:?}" "${OFFRAMP_GXX:?}"
# shellcheck source=testsuite/lib/devices.sh
. "$testsuite/lib/devices.sh"

fail() {
  echo "$*" >&2
  exit 1
}

needs_device() {
  has_device "$1" || exit 77
}

# Open MPI then runs all ranks on this machine, over loopback, however few its cores are.
keep_mpi_local() {
  export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_plm=isolated \
    OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_pml=ob1 \
    OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo OMPI_MCA_mpi_yield_when_idle=1
}

# contains FILE PATTERN, and its opposite.
contains() {
  grep -aqE -e "$2" "$1" || fail "no line matches $2 in:"$'\n'"$(tail -n 30 "$1")"
}

lacks() {
  ! grep -aE -e "$2" "$1" || fail "the lines above must not match $2"
}

# refuses PATTERN COMMAND...: the command fails without crashing, and says PATTERN.
refuses() {
  local pattern=$1 status=0
  shift
  "$@" >refusal 2>&1 || status=$?
  ((status > 0 && status < 124)) || fail "exit status $status from $*: $(tail -n 30 refusal)"
  contains refusal "$pattern"
}

# runs_on DEVICE COMMAND...: the command succeeds and launches there.  Leaves ./stdout and ./stderr.
runs_on() {
  local device=$1
  shift
  ACC_DEVICE_TYPE=$device OFFRAMP_NOTIFY=1 "$@" >stdout 2>stderr ||
    fail "exit status $? from $* on $device: $(tail -n 30 stderr)"
  contains stderr "^launch $(launch_name "$device") kernel "
}

# lift SOURCE [OPTION...]: leaves its kernel IR, if any, in ./lifted.ir, and spares GCC the rest.
lift() {
  if [ ! -d lifter ]; then
    mkdir lifter
    cp "$build/lib/offramp/offramp.so" lifter
    printf '#!/bin/sh\ncat >lifted.ir\nexit 1\n' >lifter/offramp-kernelc
    chmod +x lifter/offramp-kernelc
  fi
  : >lifted.ir
  "$OFFRAMP_GCC" -fplugin=lifter/offramp.so -O2 -I"$testsuite/include" \
    -I"$build/lib/offramp/include" -S "$@" -o /dev/null 2>/dev/null || true
}
