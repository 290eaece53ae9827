/* With Sunway's rules on every construct, standard clauses have Sunway's meaning. */
/* { dg-options "-fplugin-arg-offramp-sunway" } */
#include "check.h"

enum { N = 500 };

static int table[N], scratch[4], results[N];
#pragma acc declare create(table)

static void odd_elements(float *out, const float *in, int n) {
#pragma acc parallel loop copyin(in[i]) copyout(out) default(none) present(n) deviceptr(in)
  for (int i = 1; i < n; i += 2)
    out[i] = in[i - 1] + in[i];
}

static void one_memory(void) {
#pragma acc enter data copyin(results)
#pragma acc data copyout(results)
  for (int step = 0; step < 3; step++) {
    FILL(i, N, table, i + step);
#pragma acc update device(table)
#pragma acc parallel loop default(present) async
    for (int i = 0; i < N; i++)
      results[i] += table[i];
#pragma acc update self(results) wait
    results[0]++;
  }
#pragma acc exit data delete(results)
  CHECK_EACH(i, N, results, 3 * i + (i ? 3 : 6));
}

static void copied_in_as_scratch(void) {
  /* { dg-warning ".scratch. is in .copyin., but the region writes to it" .+2 } */
  /* { dg-note "the writes are kept" .+1 } */
#pragma acc parallel loop copyin(scratch, table) copyout(results)
  for (int i = 0; i < N; i++) {
    for (int k = 0; k < 4; k++)
      scratch[k] = i * k;
    results[i] = scratch[table[i] % 4];
  }
  CHECK_EACH(i, N, results, i * (table[i] % 4));
}

int main(void) {
  float in[N], out[N];
  FILL(i, N, in, i);
  FILL(i, N, out, -1);
  odd_elements(out, in, N);
  CHECK_EACH(i, N, out, i % 2 ? 2 * i - 1 : -1);
  one_memory();
  copied_in_as_scratch();
  return 0;
}
