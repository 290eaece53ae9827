# A plugin in the wrong GCC says so, with the remedy.
# shellcheck source=testsuite/builds/support/project.sh
. "${here:?}/support/project.sh"

release=$("$CC" -dumpfullversion)
sed "s/${release//./\\.}\x00/${release%?}X\x00/g" "$build/lib/offramp/offramp.so" >offramp.so
refuses "built for GCC ${release%?}X.*, but this is GCC $release" "$CC" -fplugin=./offramp.so -c fill.c
contains refusal "install gcc-${release%%.*}-offramp"
[ ! -e fill.o ]
