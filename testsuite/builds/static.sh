# A static program runs on the host's devices, and says why it can reach no others.
# shellcheck source=testsuite/builds/support/project.sh
. "${here:?}/support/project.sh"

offramp-gcc -O2 -static fill.c main.c 2>messages
contains messages 'warning: a program linked with -static cannot load CUDA or OpenCL drivers'
objdump -p a.out >headers
lacks headers 'NEEDED|INTERP'
for device in host multicore emulator; do
  runs_on $device ./a.out
done
env -u ACC_DEVICE_TYPE ./a.out
refuses 'no nvidia device: .* -static' env ACC_DEVICE_TYPE=nvidia ./a.out
refuses 'no opencl device: .* -static' env ACC_DEVICE_TYPE=opencl ./a.out

# libgomp.a has the acc_ routines too.
quietly "$CXX" -fplugin="$build/lib/offramp/offramp.so" -static -fopenmp present.cc \
  -L"$build/lib" -lofframp
runs_on emulator ./a.out

# No name of the runtime's own can clash with one of the program's.
nm -g --defined-only --format=just-symbols "$build/lib/libofframp-static.a" >names
lacks names '^ofr_'
