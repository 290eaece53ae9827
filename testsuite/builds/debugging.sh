# gdb stops on a line inside a region, and device code carries the user's lines.
# shellcheck source=testsuite/builds/support/project.sh
. "${here:?}/support/project.sh"

needs_program gdb
offramp-gcc -g -fplugin-arg-offramp-keep -c fill.c
offramp-gcc -g fill.o main.c
if [ -f fill.offramp.cu ]; then
  cat fill.offramp.*.ptx >ptx
  number=$(sed -n "s|^\t\.file\t\([0-9]*\) \"$PWD/fill.c\".*|\1|p" ptx | head -n 1)
  contains ptx "\.loc\s+$number 7 "
fi

for device in multicore emulator host; do
  ACC_DEVICE_TYPE=$device gdb -q -nx -batch -ex 'break fill.c:7' -ex run -ex backtrace \
    -ex 'ignore 1 4' -ex continue -ex 'print i' ./a.out >session 2>&1 || true
  ! grep -q 'ptrace: Operation not permitted' session || exit 77
  contains session 'Breakpoint 1.* at fill\.c:7$'
  contains session ' main \(\) at main\.c:6$'
done
contains session '^[$]1 = 5$'
