# shellcheck shell=bash
# Paths stay text, and nothing is taken from the current folder.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"
# shellcheck source=testsuite/device/support/stand-ins.sh
. "$testsuite/device/support/stand-ins.sh"

devices=(emulator)
! has_device opencl || devices+=(opencl)
! has_device nvidia || devices+=(nvidia)
options=(-g -fplugin-arg-offramp-{keep,info})
[ "${built_with_cuda-}" = no ] || options+=(-fplugin-arg-offramp-gpu=sm_90)

# shellcheck disable=SC2016 # nothing may expand these
names=('a "b" '\''c'\'' $(touch ran) `touch ran`;&|<>*?[x]{y}#%s%n ??' $'é 中文 \xb2\xe2 \\ \t*\n#error \\')
for name in "${names[@]}"; do
  mkdir "$name"
  source=$name/$name.c program=$PWD/$name/$name
  cp "$here/support/sample.c" "$source"
  TMPDIR=$PWD/$name offramp-gcc "${options[@]}" "$source" -o "$program" 2>remarks || fail "$(<remarks)"
  lacks remarks 'warning|error:'
  for device in "${devices[@]}"; do
    OFFRAMP_TRACE=$program.json OFFRAMP_TIME=1 OFFRAMP_CACHE_DIR=$program.cache runs_on "$device" "$program"
    [ "$(<stdout)" = 85408 ] || fail "$(<stdout) on $device"
    python3 "$here/support/trace-names.py" "$program.json" "$source"
  done
done
[ ! -e ran ] || fail "a shell ran part of a name"

# A named pipe gives its text once, though remarks and LEO's checks look at the source again.
mkfifo pipe.c
cat "$here/support/sample.c" >pipe.c &
timeout 60 offramp-gcc -fplugin-arg-offramp-gpu=none -Minfo pipe.c -o piped 2>remarks
runs_on emulator ./piped
[ "$(<stdout)" = 85408 ] || fail "$(<stdout) from a pipe"

# A folder of decoys, named as all that the compiler and the runtime load.
mkdir decoys
cd decoys
echo '__attribute__((constructor)) static void decoy(void) { __builtin_trap(); }' |
  "$OFFRAMP_GCC" -shared -fPIC -x c - -o decoy
for file in offramp-kernelc offramp.so lib{offramp.so.0,offramp.so,cuda.so.1,OpenCL.so.1,nvToolsExt.so.1,gomp.so.1} \
  libnvrtc{,-builtins}.so.{11.2,11.8,12,13,13.0}; do
  ln decoy "$file"
done
echo '#error decoy' | tee openacc.h offramp.specs kernels.cu >/dev/null
offramp-gcc "$here/support/sample.c" -o sample
for device in default "${devices[@]}"; do
  runs_on "$device" ./sample
done
ACC_PROFLIB=decoy ACC_DEVICE_TYPE=emulator refuses 'decoy' ./sample
offramp-info >/dev/null
