# -Minfo has PGI's layout, -fopt-info says the same, and launches go by the lines that both give.
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"

cp "$here/support/survey.c" .

offramp-gcc -acc=multicore -Minfo=accel -c survey.c 2>said
diff - said <<'EOF'
add_tables:
      7, Generating implicit copyin(left[:rows][:columns]) [if not already present]
         Generating implicit copyout(sum[:rows][:columns]) [if not already present]
      8, Loop is parallelizable
         Loop can be cut into slices
      9, Loop is parallelizable
         Generating Multicore code
          8, #pragma acc loop gang collapse(2)
          9,   /* auto-collapsed */
             Generated vector simd code
count_keys:
     15, Generating Multicore code
         16, #pragma acc loop gang
             Atomic updates of counts go to private copies if it is small
     15, Generating copy(counts[:256]) [if not already present]
         Generating implicit firstprivate(n)
         Generating implicit copyin(keys[:n]) [if not already present]
     16, Loop is parallelizable
sum_up:
     23, Generating implicit copy(a[:n]) [if not already present]
     24, Loop carried dependence of a-> prevents parallelization
             a[i] is written at line 25 and a[i - 1] is read at line 25: the same element, 1 iteration later
             Fix: if the old values are meant, write the new ones to a second array; a true recurrence needs another algorithm
EOF

# Each of GCC's lines stands alone, and its kind follows GCC's custom.
offramp-gcc -acc=multicore -fopt-info-omp-optimized-missed=both -c survey.c
contains both '^survey.c:7:[0-9]+: optimized: Generating implicit copyout\(sum\[:rows\]\[:columns\]\)'
contains both '^survey.c:8:[0-9]+: optimized: OpenCL code: #pragma acc loop gang, vector\(256\) collapse\(2\)'
contains both '^survey.c:24:[0-9]+: missed: Fix: if the old values'
offramp-gcc -acc=multicore -fopt-info -c survey.c 2>achieved
contains achieved 'optimized: Loop is parallelizable'
lacks achieved 'missed|prevents'

# A source that cannot be read again is not quoted, and one from Windows is.
offramp-gcc -acc=multicore -Minfo -xc -c - -o piped.o <survey.c 2>piped
contains piped '^ +a is written at line 25 and a is read'
sed 's/$/\r/' survey.c >windows.c
offramp-gcc -acc=multicore -Minfo -c windows.c 2>&1 | diff said -

cat >main.c <<'EOF'
int add_tables(void);
void count_keys(int n, const unsigned char *keys, int counts[256]);
int main(void) {
  static int counts[256];
  add_tables();
  count_keys(3, (const unsigned char *)"aba", counts);
  return counts['a'] != 2;
}
EOF
"$OFFRAMP_GCC" -c main.c
offramp-gcc main.o survey.o
runs_on emulator ./a.out
contains stderr '^launch .* function=add_tables line=9 '
contains stderr '^launch .* function=count_keys line=15 '

[ "${built_with_cuda-}" != no ] || exit 0
offramp-gcc -acc -gpu=cc35,cc80 -Minfo -c survey.c 2>said
lacks said 'Multicore|OpenCL'
grep -A5 '^      9, Loop is' said | sed -E 's/[0-9]+ registers on sm_[0-9]+, //g' >block
diff - block <<'EOF'
      9, Loop is parallelizable
         Generating NVIDIA GPU code
          8, #pragma acc loop gang, vector(256) collapse(2) /* blockIdx.x threadIdx.x */
          9,   /* blockIdx.x threadIdx.x auto-collapsed */
             8 iterations to a lane
             0 bytes of shared memory
EOF
contains said '^ {13}[1-9][0-9]+ registers on sm_80, '
contains said '^     23, Accelerator serial kernel generated$'

cat >product.c <<'EOF'
void product(float (*restrict c)[512], float (*restrict a)[512], float (*restrict b)[512]) {
#pragma acc parallel loop collapse(2) copyin(a[0:512], b[0:512]) copyout(c[0:512])
  for (int i = 0; i < 512; i++)
    for (int j = 0; j < 512; j++) {
      float sum = 0;
      for (int k = 0; k < 512; k++)
        sum += a[i][k] * b[k][j];
      c[i][j] = sum;
    }
}
EOF
offramp-gcc -gpu=cc80,maxregcount:64,fastmath,flushz,keep -Minfo -c product.c 2>said
contains said '3, #pragma acc loop gang, vector\(256\) tile\(64,64\) /\* blockIdx.x threadIdx.x \*/$'
contains said 'CUDA shared memory used for a,b$'
contains said '^ +64 registers .*on sm_80, [1-9][0-9]{4} bytes of shared memory$'
lacks said '^ +(6[5-9]|[7-9][0-9]|[0-9]{3}) registers'
contains product.offramp.sm_80.ptx 'fma\.rn\.ftz\.f32'
