# NVRTC is looked for at each compilation, and one that is too old does not count.
# shellcheck source=testsuite/builds/support/project.sh
. "${here:?}/support/project.sh"

# stand_in FOLDER MAJOR MINOR
stand_in() {
  mkdir -p "$1"
  echo "int nvrtcVersion(int *major, int *minor) { *major = $2, *minor = $3; return 0; }" |
    "$CC" -shared -fPIC -x c - -o "$1/libnvrtc.so.11.2"
}

stand_in old 11 7
stand_in toolkit/lib64 11 8
unset OFFRAMP_NVRTC_DIR
OFFRAMP_NVRTC_DIR=$PWD/toolkit/lib64 offramp-info >info
contains info "compiler: NVRTC 11.8 in $PWD/toolkit/lib64"
OFFRAMP_NVRTC_DIR=$PWD/old offramp-info >info
contains info 'no NVRTC.*11.8 or later'
refuses "cannot load NVRTC from '.*/old'" env OFFRAMP_NVRTC_DIR="$PWD/old" offramp-gcc -c fill.c

# The toolkit that configure found comes before these.
[ "${built_with_cuda-}" = no ] || exit 0
CUDA_HOME=$PWD/toolkit offramp-info >info
contains info "NVRTC 11.8 in $PWD/toolkit/lib64"
install -D /bin/true toolkit/bin/nvcc
env -u CUDA_HOME PATH="$PWD/toolkit/bin:$PATH" offramp-info >info
contains info "NVRTC 11.8 in $PWD/toolkit/bin/../lib64"
