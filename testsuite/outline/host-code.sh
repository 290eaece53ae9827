# What a region calls stays as the user compiled it, and temporaries cost a region no transfers.
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"

cat >sweep.c <<'END'
static double square(double x) {
  double result = x * x;
  return result;
}
double fourth(double x) {
  return square(square(x));
}
void sweep(int n, double (*a)[8]) {
  int i, j;
  double t;
  for (int round = 0; round < 2; round++) {
#pragma acc kernels copy(a[0:n])
    for (i = 0; i < n; i++)
      for (j = 0; j < 8; j++) {
        t = fourth(a[i][j]);
        a[i][j] = t;
      }
  }
  for (i = 0; i < n; i++)
    a[i][0] = 0;
}
END

# body_of FILE FUNCTION, without the numbers of its labels.
body_of() {
  sed -n "/^$2:/,/\.size/{s/\.L[A-Z]*[0-9]*/.L/;p}" "$1"
}

"$OFFRAMP_GCC" -O0 -fPIC -S sweep.c -o plain.s
offramp-gcc -O0 -fPIC -S -fplugin-arg-offramp-keep sweep.c -o sweep.s
for function in square fourth; do
  body_of plain.s "$function" >expected
  contains expected 'ret'
  body_of sweep.s "$function" | diff expected -
done
lacks sweep.s '__offramp_(mark|launch|region)|GOMP_|\.device\.[0-9]+:'

contains sweep.offramp.lifted.ir 'argument %n\.[0-9]+ value'
lacks sweep.offramp.lifted.ir 'argument %[ijt]\.'
