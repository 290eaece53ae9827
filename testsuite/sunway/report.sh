# -ldmAnalyse gives each array's block, bytes and place, and says why a request was not followed.
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"

cat >hints.c <<'END'
float a[512][1024], b[1024][256], c[512][256], small[64], large[8192];

void product(void) {
  int i, j, k;
#pragma acc parallel loop local(i, j, k) copyin(a) copy(c) swapin(b(dimension order:1, 2))
  for (i = 0; i < 512; i++) {
#pragma acc loop tile(8) annotate(tilemask(c))
    for (k = 0; k < 256; k++)
      for (j = 0; j < 1024; j++)
        c[i][k] += a[i][j] * b[j][k];
  }
}

void stencil(float *restrict out, const float *restrict in, int n) {
  float row[4];
#pragma acc parallel loop tile(i:32, j:10) copyin(in, small, large) copyout(out) local(row) \
    annotate(entire(small, large); co_compute)
  for (int i = 1; i < 1025; i++)
    for (int j = 0; j < 64; j++) {
      for (int k = 0; k < 4; k++)
        row[k] = in[(i - 1) * n + j] + in[(i + 1) * n + j + 1] * k;
      out[i * n + j] = row[i % 4] * small[j] + large[i + j];
    }
}
END
offramp-gcc -O2 -c -fplugin-arg-offramp-gpu=none -fplugin-arg-offramp-ldm hints.c 2>report

says() {
  grep -Eq -- "$1" report || {
    cat report
    echo "missing: $1"
    return 1
  }
}

says '^hints.c:5: in product:'
says '^  a +copyin +1 x 1024 +4096 +scratchpad, in tiles +in place$'
says '^  b +swapin +1024 x 8 +32768 +scratchpad, in tiles'
says '^  c +copy,tilemask +1 x 256 +1024 +global memory'
says '^  j +local +scalar +4 +registers +registers$'
says 'take 37900 of the 65536 bytes'
says 'swapin\(b\) is not followed on OpenCL: the loop goes in tiles'
says 'tile\(8\) of loop k at line 8 is not followed'
says 'waits for 32768 bytes of b with each tile'

says '^  in +copyin +34 x 11 +1496 '
says "^  row +local +whole +16 +each lane's own +each thread's own$"
says '^  small +copyin,entire +whole +256 +scratchpad, whole'
says 'entire\(large\) is not followed on OpenCL: it has 32768 bytes, and a group has 16128 to spare'
says 'a group takes 256 of its [0-9]+ bytes of scratchpad'
says '1024 iterations make 32 tiles, so 32 of the 64 cores idle'
says 'co_compute at line 17 is not followed'

# A private array can be in scratchpad too, but is no table that a group copies there.
cat >private.c <<'END'
double table[64], x[4096], y[4096];

void scale(void) {
  double own[64];
#pragma acc parallel loop copyin(table, x) copy(y) local(own) annotate(entire(table, own))
  for (int i = 0; i < 4096; i++) {
    for (int j = 0; j < 64; j++)
      own[j] = table[j] * x[i];
    y[i] = own[i % 64];
  }
}
END
offramp-gcc -O2 -c -fplugin-arg-offramp-gpu=none -fplugin-arg-offramp-ldm private.c 2>report
says 'a group takes 512 of its [0-9]+ bytes of scratchpad'
