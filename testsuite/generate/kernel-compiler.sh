# A kernel compiler that is missing, dies or talks nonsense is a clear error.
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"

folder="$PWD/odd \$folder;"
mkdir "$folder"
cp "$build/lib/offramp/offramp.so" "$folder"
cat >loop.c <<'END'
void clear(int *a) {
#pragma acc parallel loop
  for (int i = 0; i < 1000; i++)
    a[i] = 0;
}
END
compile=("$OFFRAMP_GCC" -fplugin="$folder/offramp.so" -c)

kernel_compiler_does() {
  printf '#!/bin/sh\n%s\n' "$1" >"$folder/offramp-kernelc"
  chmod +x "$folder/offramp-kernelc"
}

refuses 'error: cannot run the kernel compiler .*/offramp-kernelc: No such file' "${compile[@]}" loop.c
echo 'int no_device_code;' >plain.c
"${compile[@]}" plain.c

kernel_compiler_does 'kill -KILL $$'
refuses 'error: the kernel compiler .* was killed by signal 9' "${compile[@]}" loop.c
kernel_compiler_does 'exit 3'
refuses 'error: the kernel compiler .* failed with status 3' "${compile[@]}" loop.c
kernel_compiler_does 'head -n 3'
refuses 'error: the answer of the kernel compiler is malformed: line 4' "${compile[@]}" loop.c
kernel_compiler_does "printf '%s\n' 'unit _' 'remark error \"100%s wrong\" at=\"loop.c\":4:5' end"
refuses '^loop.c:4:5: error: 100%s wrong' "${compile[@]}" loop.c
kernel_compiler_does "'$build/lib/offramp/offramp-kernelc' --gpu=none; echo >&3; exit 4"
refuses 'error: the kernel compiler .* failed with status 4' "${compile[@]}" loop.c
kernel_compiler_does "'$build/lib/offramp/offramp-kernelc' --gpu=none
printf '%s\n' '' 'unit _' 'remark error \"found late\"' end >&3"
refuses 'error: found late' "${compile[@]}" loop.c
[ ! -e loop.o ] || fail "a failed compilation left an object file"

# It dies after its first answer, when most of the assembly has been written.
kernel_compiler_does "'$build/lib/offramp/offramp-kernelc' --gpu=none; echo >&3; kill -KILL \$\$"
for way in -pipe -S -flto -save-temps; do
  refuses 'error: the kernel compiler .* was killed by signal 9' "${compile[@]}" $way loop.c -o output
  [ ! -e output ] || fail "a failed compilation with $way left its output"
done

ln -sf "$build/lib/offramp/offramp-kernelc" "$folder"
"${compile[@]}" -fplugin-arg-offramp-{keep,info} loop.c 2>remarks
contains loop.offramp.lifted.ir '^region 0 parallel'
contains loop.offramp.answer.ir '^function @[^ ]+ host'
contains remarks '^clear:$'
contains remarks '^      [23], [A-Z]'
