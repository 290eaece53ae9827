# Arrays that are far larger than the usual stack need no `ulimit`.
# shellcheck source=testsuite/lib/scenario.sh
. "${testsuite:?}/lib/scenario.sh"

hard=$(ulimit -H -s)
[[ $hard == unlimited || $hard -gt 131072 ]] || exit 77
cat >large.c <<'END'
const int n = 1 << 23;

int main(void) {
  int a[n], b[n];
#pragma acc kernels
  for (int i = 0; i < n; i++)
    b[i] = 2 * (a[i] = i);
  return a[n - 1] != n - 1 || b[1] != 2;
}
END
offramp-gcc -O1 -fplugin-arg-offramp-gpu=none large.c -o large
ulimit -S -s 8192
runs_on multicore ./large
