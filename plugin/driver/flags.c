/* What the flags of pgcc, nvc, icc and swacc mean here.  doc/flags.md follows this table.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "driver/flags.h"

#include "driver/words.h"

#define ACCEPT(pattern)                                                                            \
  { pattern, FLAG_ACCEPT, NULL }
#define REPLACE(pattern, words)                                                                    \
  { pattern, FLAG_REPLACE, words }
#define REFUSE(pattern, reason)                                                                    \
  { pattern, FLAG_REFUSE, reason }
#define JOIN(pattern)                                                                              \
  { pattern, FLAG_JOIN, NULL }
#define SPLIT(pattern)                                                                             \
  { pattern, FLAG_SPLIT, NULL }
#define ONE_SIDE(pattern)                                                                          \
  { pattern, FLAG_ONE_SIDE, NULL }
#define KEEP_TWO(pattern)                                                                          \
  { pattern, FLAG_KEEP_TWO, NULL }
#define UNKNOWN(flag) REFUSE(flag "=*", "this is no option of " flag " that offramp knows")

// clang-format off
static const struct flag flags[] = {
    /* GCC */
    KEEP_TWO("-@([ABDFILRTUehlouxz]|M[FQT]|T@(bss|data|text)|X@(assembler|linker|preprocessor))"),
    KEEP_TWO("-i@(dirafter|macros|multiarch|multilib|nclude|prefix|quote|sysroot|system)"),
    KEEP_TWO("-@(iwithprefix?(before)|aux-info|dumpbase?(-ext)|dumpdir|specs|wrapper)"),
    KEEP_TWO("--@(param|output|language|include|include-directory|library-directory|sysroot)"),
    KEEP_TWO("--@(define-macro|undefine-macro|for-linker|for-assembler|entry|prefix|specs)"),

    /* pgcc and nvc: accelerators */
    REPLACE("-acc", "+acc=on"),
    REPLACE("-noacc", "+acc=off"),
    JOIN("-@(ta|tp|gpu)"),
    SPLIT("-@(acc|ta|gpu|mp|Minfo|cudalib|Mcudalib|Mcuda)=*,*"),
    REPLACE("-acc=gpu", "-acc +target=nvidia"),
    REPLACE("-acc=@(multicore|host)", "-acc +target=$"),
    REPLACE("-acc=sync", "-acc +defaults=PGI_ACC_SYNCHRONOUS:1"),
    REPLACE("-acc=?(no)@(autopar|routineseq|wait|required)", "-acc"),
    REPLACE("-acc=@(?(very)strict|legacy)", "-acc"),
    UNKNOWN("-acc"),
    REPLACE("-ta=@(tesla|nvidia)", "-acc=gpu"),
    REPLACE("-ta=@(tesla|nvidia):*", "-acc=gpu -gpu=$"),
    REPLACE("-ta=radeon?(:*)", "-acc +target=opencl"),
    REPLACE("-ta=@(multicore|host)", "-acc=$"),
    REPLACE("-ta=*", "-gpu=$"),
    REFUSE("-gpu=@(managed|unified|mem:managed|mem:unified)*",
           "offramp has no managed or unified memory. Leave this option out: pointers with plain "
           "subscripts get their bounds inferred, and -Minfo names those that need a data clause"),
    REFUSE("-gpu=zeroinit",
           "offramp does not clear all device memory. Leave this option out, and write "
           "create(zero: ...) where the program counts on it"),
    REPLACE("-gpu=cc+([0-9])", "+gpu=$"),
    REPLACE("-gpu=sm_+([0-9])", "+gpu=$"),
    REPLACE("-gpu=fastmath", "+fastmath"),
    REPLACE("-gpu=flushz", "+flushz"),
    REPLACE("-gpu=maxregcount:+([0-9])", "+maxregcount=$"),
    REPLACE("-gpu=fma", "-ffp-contract=fast"),
    REPLACE("-gpu=nofma", "-ffp-contract=off"),
    REPLACE("-gpu=@(lineinfo|debug)", "+lineinfo"),
    REPLACE("-gpu=keep?(bin|gpu|ptx)", "+keep"),
    REPLACE("-gpu=ptxinfo", "+report"),
    REPLACE("-gpu=@(autocompare|redundant)", "+defaults=OFFRAMP_COMPARE:1"),
    REPLACE("-gpu=time", "+defaults=PGI_ACC_TIME:1"),
    ACCEPT("-gpu=@(cc@(all|all-major|native|[0-9]x|[0-9]+)|?(cuda)+([0-9]).+([0-9]))"),
    ACCEPT("-gpu=@(fermi|kepler|maxwell|pascal|volta|ampere|hopper)?(+)"),
    ACCEPT("-gpu=no@(managed|unified|flushz|lineinfo|debug|fastmath|L1)"),
    ACCEPT("-gpu=?(no)@(rdc|unroll|llvm|lto|wait|implicitsections|required|pin|pinned)"),
    ACCEPT("-gpu=@(mem:separate?(:?(no)pinnedalloc)|loadcache:L[12]|safecache|O[0-3]|mul24|beta)"),
    ACCEPT("-gpu=@(stacklimit|tripcount):*"),
    ACCEPT("-gpu=deepcopy"), /* it is for Fortran's derived types */
    UNKNOWN("-gpu"),
    ACCEPT("-@(acclibs|nvmalloc|nonvmalloc|static-nvidia|Bstatic_pgi|nomp|target=*)"),
    REFUSE("-stdpar?(=*)",
           "offramp does not offload the C++ parallel algorithms. Leave this flag out to run them "
           "on the host"),
    REFUSE("-mp=@(gpu|ompt)",
           "offramp does not compile OpenMP's target regions. Use -mp to run them on the host"),
    REPLACE("-mp?(=*)", "-fopenmp"),
    REPLACE("-Mcuda=*", "-cuda -gpu=$"),
    REPLACE("-?(M)cuda", "+library=cudart"),
    REPLACE("-?(M)cudalib=nvtx?(3)", "-cuda"),
    REPLACE("-?(M)cudalib=+([a-z0-9_])", "+library=$ -cuda"),
    REPLACE("-?(M)cudalib", "-cudalib=cublas,cufft,curand,cusolver,cusparse"),

    /* pgcc and nvc: feedback */
    REPLACE("-Minfo?(=accel|=acc|=all)", "+report"),
    REPLACE("-Mneginfo?(=*)", "+report"),
    REPLACE("-Minfo=@(inline|loop)", "-fopt-info-$"),
    REPLACE("-Minfo=vect", "-fopt-info-vec"),
    ACCEPT("-Minfo=@(ccff|ftn|intensity|ipa|lre|mp|opt|par|pfo|stdpar|time|unified|autoinline)"),
    UNKNOWN("-Minfo"),
    REPLACE("-@(Minform=@(severe|fatal)|silent)", "-w"),
    ACCEPT("-M@(inform=*|noinfo|?(no)list|anno|prof?(=*))"),
    JOIN("--diag_@(suppress|remark|warning|error)"),
    ACCEPT("--diag_@(suppress|remark|warning|error)*"),
    ACCEPT("--@(?(no_)display_error_number|brief_diagnostics)"),

    /* pgcc and nvc: the host */
    REPLACE("-fast?(sse)", "-O3"),
    REPLACE("-gopt", "-g"),
    REPLACE("-tp=@(native|host)", "-march=native"),
    REPLACE("-tp=@(nehalem|sandybridge|ivybridge|haswell|broadwell|znver[1-3])", "-march=$"),
    REPLACE("-tp=skylake", "-march=skylake-avx512"),
    REPLACE("-tp=zen", "-march=znver1"),
    REPLACE("-tp=zen2", "-march=znver2"),
    REPLACE("-tp=zen[3-9]", "-march=znver3"),
    ACCEPT("-tp=*"),
    REPLACE("-c89", "-std=gnu89"),
    REPLACE("-c9[9x]", "-std=gnu99"),
    REPLACE("-c1[1x]", "-std=gnu11"),
    REPLACE("-c1[78]", "-std=gnu17"),
    REPLACE("--c++03", "-std=gnu++03"),
    REPLACE("--c++@(11|0x)", "-std=gnu++11"),
    REPLACE("--c++14", "-std=gnu++14"),
    REPLACE("--c++17", "-std=gnu++17"),
    REPLACE("--c++20", "-std=gnu++20"),
    REPLACE("--c++23", "-std=gnu++23"),
    REPLACE("--no_exceptions", "-fno-exceptions"),
    ACCEPT("--@(gnu|gnu_extensions|zc_eh|no_using_std)"),
    REPLACE("-Mfma", "-ffp-contract=fast"),
    REPLACE("-Mnofma", "-ffp-contract=off"),
    REPLACE("-Mfcon", "-fsingle-precision-constant"),
    REPLACE("-Muchar", "-funsigned-char"),
    REPLACE("-Mschar", "-fsigned-char"),
    REPLACE("-Mframe", "-fno-omit-frame-pointer"),
    REPLACE("-Munroll?(=*)", "-funroll-loops"),
    REPLACE("-Mnovect", "-fno-tree-vectorize"),
    REPLACE("-Mnobuiltin", "-fno-builtin"),
    REPLACE("-Minstrument?(=*)", "-finstrument-functions"),
    REPLACE("-K@(pic|PIC)", "-fPIC"),
    REFUSE("-@(Ktrap=!(none)|fp-trap?(-all)=!(none))",
           "offramp does not trap on floating-point exceptions. Leave this flag out, and call "
           "feenableexcept for host code"),
    ACCEPT("-M?(no)@(inline|autoinline|ipa|vect|unroll|concur|prefetch|lre|pre|dse)?(=*)"),
    ACCEPT("-M?(no)@(smart|smartalloc|cache_align|large_arrays|llvm|frame|builtin|zerotrip)?(=*)"),
    ACCEPT("-M?(no)@(safeptr|depchk|bounds|chkstk|chkptr)?(=*)"),
    ACCEPT("-M?(no)@(flushz|daz|fprelaxed|fpapprox|scalarsse|single|m128)?(=*)"),
    ACCEPT("-@(K?(no)ieee|Ktrap=none|Mpreprocess|Meh_frame|Mdwarf[1-5]|?(no)traceback|alias=*)"),
    REPLACE("-?(pg)c++libs", "-lstdc++"),
    JOIN("-@(rpath|soname)"),
    REPLACE("-rpath=*", "=-Xlinker =-rpath =-Xlinker =$"),
    REPLACE("-soname=*", "=-Xlinker =-soname =-Xlinker =$"),
    REPLACE("-V", "--version"),
    REPLACE("-@(dryrun|#)", "-###"),

    /* icc: offload.  Since release 15 many of its flags start with a `q`. */
    REPLACE("-?(q)offload", "+offload=mandatory"),
    REPLACE("-?(q)offload=@(none|optional|mandatory)", "+offload=$"),
    REPLACE("-?(q)no-offload", "+offload=none"),
    REPLACE("-?(q)offload-attribute-target=mic", "+target-mic"),
    ONE_SIDE("-?(q)offload-@(option,mic,*|copts=*|ldopts=*)"),
    ACCEPT("-@(?(q)offload-@(build|arch=mic*)|mmic)"),
    REFUSE("-?(q)offload[-=]*", "offramp takes the place of the `mic` target alone, and knows "
                                "-qoffload=none, optional and mandatory"),
    REPLACE("-@(?(q)openmp|fiopenmp)", "-fopenmp"),
    REPLACE("-?(q)openmp-simd", "-fopenmp-simd"),
    REPLACE("-?(q)openmp-stubs", "-fno-openmp -lgomp"),
    REPLACE("-?(q)no-openmp", "-fno-openmp"),
    JOIN("-?(q)openmp-@(lib|link|threadprivate)"),
    ACCEPT("-?(q)?(no-)openmp-@(lib=*|link=*|threadprivate=*|report*|offload?(=*)|simd)"),
    /* To GCC, -mkl allows the Key Locker intrinsics.  That does no harm, so it means both. */
    REPLACE("-mkl", "=-mkl +library=mkl_rt"),
    REFUSE("-?(q)mkl=cluster",
           "offramp does not know which MPI to link MKL with. Name the libraries"),
    REPLACE("-@(qmkl|?(q)mkl=@(parallel|sequential))", "+library=mkl_rt"),
    REPLACE("-?(q)tbb", "-ltbb"),

    /* icc: feedback */
    JOIN("-@(?(q)opt-report-@(phase|file|routine)|diag-@(disable|enable|error|warning|remark))"),
    ACCEPT("-?(q)@(opt|vec)-report?(=)0"),
    REPLACE("-?(q)opt-report?(?(=)[1-9]|-phase[=:]*)", "+report"),
    REPLACE("-?(q)vec-report?(?(=)[1-9])", "-fopt-info-vec"),
    ACCEPT("-@(diag-*|par-report*|guide*|w[0-5]|w[denorw]+([0-9,])|W@(check|remarks|brief|port))"),

    /* icc: the host */
    REPLACE("-x@(Host|HOST|host)", "-march=native"),
    REPLACE("-x@(SSE2|sse2)", "-msse2"),
    REPLACE("-x@(SSE3|sse3)", "-msse3"),
    REPLACE("-x@(SSSE3|ssse3)", "-mssse3"),
    REPLACE("-x@(SSE|sse)4.1", "-msse4.1"),
    REPLACE("-x@(SSE|sse)4.2", "-msse4.2"),
    REPLACE("-x@(AVX|avx)", "-march=sandybridge"),
    REPLACE("-x@(CORE-AVX-I|core-avx-i)", "-march=ivybridge"),
    REPLACE("-x@(?(CORE-)AVX2|?(core-)avx2)", "-march=haswell"),
    REPLACE("-x@(CORE-AVX512|core-avx512)", "-march=skylake-avx512"),
    /* Knights Landing's own instructions exist nowhere else. */
    REPLACE("-x@(@(MIC|COMMON)-AVX512|@(mic|common)-avx512)",
            "-march=haswell -mavx512f -mavx512cd"),
    REPLACE("-?(-)restrict", "-Drestrict=__restrict"),
    REPLACE("-ansi-alias", "-fstrict-aliasing"),
    REPLACE("-no-ansi-alias", "-fno-strict-aliasing"),
    REPLACE("-fma", "-ffp-contract=fast"),
    REPLACE("-no-fma", "-ffp-contract=off"),
    REPLACE("-no-vec", "-fno-tree-vectorize"),
    REPLACE("-unroll?(?(=)[1-9]*([0-9]))", "-funroll-loops"),
    REPLACE("-nolib-inline", "-fno-builtin"),
    REPLACE("-strict-ansi", "-ansi"),
    REPLACE("-Kc++", "=-x =c++"),
    REPLACE("-cxxlib?(=*)", "-lstdc++"),
    JOIN("-@(fp-model|fp-speculation|?(q)opt-streaming-stores)"),
    SPLIT("-fp-model=*,*"),
    REPLACE("-fp-model=strict", "-ffp-contract=off -frounding-math"),
    REPLACE("-fp-model=consistent", "-ffp-contract=off"),
    ACCEPT("-fp-model=@(precise|source|fast?(=[12])|?(no-)except)"),
    REFUSE("-fp-model=@(double|extended)",
           "offramp rounds each operation to its own type. Use -fp-model source, and cast where "
           "more precision is needed"),
    UNKNOWN("-fp-model"),
    REPLACE("-debug?(=!(none))", "-g"),
    ACCEPT("-@(debug=none|ax[A-Za-z]*|?(no-)ip?(o*([0-9]))|ipo-@(jobs*|separate)|ip-no-*)"),
    ACCEPT("-@(?(q)?(no-)opt-*|?(no-)inline-*|unroll?(=)0|?(no-)unroll-aggressive|mP[1-3]OPT_*)"),
    ACCEPT("-@(parallel|par-*|vec|vec-threshold*|?(no-)simd|?(no-)scalar-rep|?(no)align)"),
    ACCEPT("-?(no-)@(prec-div|prec-sqrt|ftz|fast-transcendentals|fp-port)"),
    ACCEPT("-@(fimf-*|fp-speculation=*|mp1|f?(no-)@(alias|fnalias)|?(no-)alias-const|no-restrict)"),
    ACCEPT("-?(no-)@(use-intel-optimized-headers|intel-extensions|sox|?(q)override-limits)"),
    ACCEPT("-@(@(static|shared)-intel|i-@(static|dynamic)|g@(cc|xx)-name=*)"),
    ACCEPT("-@(?(no-)prof-*|check?(-pointers)=*|ftrapuv|fp-stack-check|?(no)watch?(=*)|mGLOB_*)"),

    /* swacc */
    REPLACE("-ldmAnalyse", "+sunway +ldm"),
    REPLACE("-@(arrayAnalyse|priv)", "+sunway +report"),
    REPLACE("-keep", "+sunway +keep"),
    JOIN("-@(dumpcommand|[HS]CFlags)"),
    REPLACE("-[HS]CFlags=*", "+sunway -one-side=$"),
    ONE_SIDE("-one-side=*"),
    REPLACE("-@(dumpcommand=*|OPT:*|LNO:*|msimd|mieee)", "+sunway"),
};
// clang-format on

const struct flag *flag_for(const char *word) {
  for (size_t row = 0; *word == '-' && row < sizeof flags / sizeof *flags; row++)
    if (matches(flags[row].pattern, word))
      return &flags[row];
  return NULL;
}
