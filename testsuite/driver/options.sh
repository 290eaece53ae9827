# A region runs under the options that change how GCC itself works.
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"

for options in '-O2 -flto' '-O1 -g3 -save-temps' '-no-integrated-cpp' '-O2 -fno-inline' '-Ofast' \
  '-std=c99 -pedantic' '-O2 -no-pie -fno-pie' '-O2 -fstack-protector-all -D_FORTIFY_SOURCE=2' \
  '-O2 -ffunction-sections -fdata-sections -Wl,--gc-sections' '-O2 -fopenmp' '-O2 -fopenacc' \
  '-O2 -fsanitize=undefined' '-O2 --coverage' \
  '-O2 --param ggc-min-expand=0 --param ggc-min-heapsize=0'; do
  echo "$options"
  read -ra words <<<"$options"
  offramp-gcc -Wall -Wextra -Werror -fchecking=2 "${words[@]}" "$here"/support/{fill,main}.c
  runs_on emulator ./a.out
  ! has_device opencl || runs_on opencl ./a.out
done

offramp-gcc -O1 -fsanitize=address "$here"/support/{fill,main}.c
runs_on emulator ./a.out

# Line information carries the file's name into device code.
odd=$'a "b"\n\\ %s \303\251\351.c'
cp "$here/support/fill.c" "$odd"
offramp-gcc -g "$odd" "$here/support/main.c"
runs_on emulator ./a.out
! has_device opencl || runs_on opencl ./a.out
