# Each flag of pgcc, nvc, icc and swacc is acted on, accepted or refused, and GCC's keep their meaning.
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"

cp "$here"/support/{fill,main}.c .
arg=-fplugin-arg-offramp

# What GCC would run; it also checks the flags that reach it.
plan() {
  "$@" -### fill.c 2>&1 | sed -n 's/ *-f\?plugin=[^ ]*//; s/"//g; s/\/tmp\/cc[A-Za-z0-9]*//g; /^ /p'
}

while IFS='|' read -r theirs ours; do
  read -ra flags <<<"$theirs"
  plan offramp-gcc "${flags[@]}" >planned
  for pattern in $ours; do
    contains planned " $pattern( |\$)"
  done
done <<EOF
-acc -Minfo=accel|$arg-info=nvidia
-Minfo=all,vect -acc=gpu,multicore|$arg-info=nvidia,multicore -fopt-info-vec
-ta=multicore -Minfo|$arg-info=multicore $arg-gpu=none $arg-defaults=ACC_DEVICE_TYPE:multicore
-ta=tesla:cc70,cc80,fastmath,maxregcount:64|$arg-gpu=cc70,cc80 $arg-fastmath $arg-maxregcount=64
-ta=nvidia,time,keepgpu -acc=sync|$arg-defaults=PGI_ACC_TIME:1,PGI_ACC_SYNCHRONOUS:1 $arg-keep
-gpu=autocompare,lineinfo,nofma|$arg-defaults=OFFRAMP_COMPARE:1 $arg-lineinfo -ffp-contract=off
-fast -mp=allcores,bind -c99 -tp haswell -Mfcon|-O3 -fopenmp -std=gnu99 -march=haswell -fsingle-precision-constant
-cudalib=cublas,cufft -rpath /opt/x|-lcublas -lcufft -lcudart /opt/x
-openmp -xCORE-AVX2 -restrict -no-ansi-alias|-fopenmp -march=haswell restrict=__restrict -fno-strict-aliasing
-qopenmp -fp-model strict -qopt-report=5|-fopenmp -frounding-math $arg-info=nvidia
-qoffload=optional -qno-offload -offload-attribute-target=mic|$arg-offload=none $arg-target-mic
-DA -offload-option,mic,compiler,-DA,-Iinner|inner
-ldmAnalyse|$arg-sunway $arg-ldm
-HCFlags -Ihost,-O2 -dumpcommand saved -priv|$arg-sunway host $arg-info=nvidia
-mkl -Mno-modules -MD -MT -fast -o -acc -Xlinker -soname -Xlinker -mp|-mkl -fast -acc -soname -mp
EOF

# These leave the commands as they are.
plan offramp-gcc >plain
while read -ra flags; do
  plan offramp-gcc "${flags[@]}" | diff plain -
done <<EOF
-acc verystrict -acc=gpu,noautopar -ta=tesla,8.0 -gpu=cuda11.8,rdc,pinned,ccall,loadcache:L1 -acclibs
-Msafeptr=all -Mipa=fast,inline -Minline=levels:3 -Mnollvm -Kieee -Mlarge_arrays -traceback -tp=px
-ipo -ip -no-prec-div -axAVX -parallel -mmic -fp-model precise -fp-model fast=2 -static-intel -wd161,2259
-diag-disable 3180 -diag-disable=remark -opt-streaming-stores always -no-opt-prefetch -opt-report 0
-mP2OPT_hlo_use_const_pref_dist=64 -fimf-precision=low -fno-alias -offload-option,mic,ld,-lmkl_core
EOF

refuses "'managed' in -ta=tesla:cc75,managed: .*no managed" offramp-gcc -ta=tesla:cc75,managed fill.c
refuses '-gpu=mem:unified: .*data clause' offramp-gcc -gpu=mem:unified fill.c
refuses "'fastmaths' in -gpu=cc80,fastmaths: this is no option" offramp-gcc -gpu=cc80,fastmaths fill.c
refuses '-mp=gpu: .*target regions' offramp-gcc -mp=gpu fill.c
refuses '-DCARD cannot hold for only one' offramp-gcc '-offload-option,mic,compiler,-O2 -DCARD' fill.c
refuses '-fp-model needs a value' offramp-gcc fill.c -fp-model
refuses 'unrecognized.*-Mfrobnicate' offramp-gcc -Mfrobnicate fill.c

# Of all GCC's flags only -mkl is claimed, and it is passed on as well.
"$OFFRAMP_GCC" -D_GNU_SOURCE -I"$testsuite/../plugin" "$here/support/claimed-flags.c" \
  "$testsuite"/../plugin/driver/{flags,words}.c "$build/plugin/libir.a" -o claimed
[ "$("$OFFRAMP_GCC" --completion=- | ./claimed)" = -mkl ]

# A link's name chooses the language and the dialect.
for name in swacc swaCC icpc; do
  ln -s "$(command -v offramp-gcc)" "$name"
  plan "./$name" >"$name.plan"
done
contains swacc.plan "/cc1 .*$arg-sunway"
contains swaCC.plan "/cc1plus .*$arg-sunway"
contains icpc.plan /cc1plus
lacks icpc.plan sunway

# The target is only a default, and -noacc leaves a serial program.
offramp-gcc -fast -acc=host -c fill.c
offramp-gcc -acc main.c fill.o -o serial
env -u ACC_DEVICE_TYPE OFFRAMP_NOTIFY=1 ./serial 2>stderr
contains stderr '^launch host kernel'
runs_on emulator ./serial
offramp-gcc -acc -noacc -Minfo main.c fill.c -o ignored 2>messages
OFFRAMP_NOTIFY=1 ./ignored 2>>messages
[ ! -s messages ]

# The vendors' drivers link libm unasked, and icc links C++ too.
echo 'double cbrt(double); int main(int n, char **words) { return cbrt(n + 7) != 2; }' >root.c
echo 'int *make() { return new int; }' >new.cc
offramp-gcc root.c new.cc -o root
./root

# Response files nest, may come from Windows, and keep their quoted words whole.
mkdir 'my folder'
cat >'my folder/odd name.c' <<'EOF'
_Static_assert(sizeof TEXT == sizeof "a \"b\" \\c", "");
EOF
printf '\357\273\277-acc=multicore\r\n-gpu cc80 "-offload-option,mic,compiler,-O2 -z defs"\r\n' >inner
cat >outer <<'EOF'
@inner -c 'my folder/odd name.c' -o my\ folder/odd.o
-DTEXT='"a \\"b\\" \\\\c"'
EOF
offramp-gcc @outer
[ -s 'my folder/odd.o' ]
echo @endless >endless
refuses 'too many response files' offramp-gcc @endless
refuses '@absent' offramp-gcc @absent
