# A program needs no GPU library to start, and a device that is named but missing is an error.
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"

offramp-gcc -O2 "$here"/support/{fill,main}.c
ldd a.out >libraries
lacks libraries 'libcuda|libnvrtc|libOpenCL|libisl|not found'

mkdir no-vendors
export CUDA_VISIBLE_DEVICES='' OCL_ICD_VENDORS=$PWD/no-vendors
unset ACC_DEVICE_TYPE OFFRAMP_OPENCL_PLATFORM
OFFRAMP_NOTIFY=1 ./a.out 2>stderr
contains stderr '^launch multicore kernel  file=.*fill\.c function=fill line=[56] device=0'
./a.out 2>stderr
[ ! -s stderr ]

refuses 'nvidia' env ACC_DEVICE_TYPE=nvidia ./a.out
refuses 'opencl|OpenCL' env ACC_DEVICE_TYPE=opencl ./a.out
refuses 'abacus' env ACC_DEVICE_TYPE=abacus ./a.out
offramp-info >info
contains info 'multicore'
