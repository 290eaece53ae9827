# Every example in the manual and the README builds, runs and prints what is shown.
# shellcheck source=testsuite/builds/support/project.sh
. "${testsuite:?}/builds/support/project.sh"

for program in ccache cmake gdb meson mpirun oclgrind patch pkg-config python3; do
  needs_program $program
done
needs_device opencl
install_here
export CMAKE_PREFIX_PATH=${libdir%/lib*} CCACHE_DIR=$PWD/ccache
unset ACC_DEVICE_TYPE ACC_DEVICE_NUM
mkdir bin
ln -s "$CC" bin/gcc
ln -s "$CXX" bin/g++
PATH=$PWD/bin:$PATH
keep_mpi_local

top=$testsuite/..
status=0
for page in "$top/README" "$top"/doc/*.md; do
  folder=pages/${page##*/}
  mkdir -p "$folder/doc"
  cp -r --no-preserve=mode "$top/doc/examples" "$folder/doc"
  cp -r --no-preserve=mode "$top/doc/examples/." "$folder"
  ln -s "$build" "$folder/build"
  env -C "$folder" python3 "$here/support/run-page.py" "$page" || status=1
done
exit $status
