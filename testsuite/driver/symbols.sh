# The plugin's references are weak, so nothing else would notice one that no compiler defines.
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"

plugin=$build/lib/offramp/offramp.so
names() {
  nm -D --format=posix "$@" | cut -d ' ' -f 1 | cut -d @ -f 1 | sort -u
}

mapfile -t libraries < <(ldd "$plugin" "$("$OFFRAMP_GCC" -print-prog-name=cc1)" | grep -o '/[^ ]*\.so[^ :]*')
names --defined-only "${libraries[@]}" "$("$OFFRAMP_GCC" -print-prog-name=cc1)" \
  "$("$OFFRAMP_GXX" -print-prog-name=cc1plus)" >defined
names --undefined-only "$plugin" | comm -23 - defined | sed '/^_ITM_\|^__gmon_start__/d' >undefined
lacks undefined .

names --defined-only "$build/lib/libofframp.so" >exports
contains exports '^acc_init$'
! grep -vE '^(acc_|offramp_|OFFRAMP_|_Offload_|omp_.*_target$)' exports || fail "the runtime exports the names above"
