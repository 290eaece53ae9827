/* A jump that only the data decides may pass over one that the host could foresee. */
/* { dg-devices separate } */
#include "check.h"

enum { N = 300 };

__attribute__((noipa)) static void search(int n, const int *in, int *out) {
#pragma acc serial copyin(in [0:N])
  {
    out[0] = -1;
    for (int i = 0; i < n; i++)
      if (in[i] == 3)
        goto found;
    for (int i = n; i < N; i++)
      if (in[i] < 0)
        goto found;
    out[1] = in[2];
    goto end;
  found:
    out[7] = -1;
  end:;
  }
}

int main(void) {
  static int in[N], out[N];
  FILL(i, N, in, (int)i);
  search(9, in, out);
  CHECK_EACH(i, N, out, i == 0 || i == 7 ? -1 : 0);
}
