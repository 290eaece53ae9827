/* Inside `host_data`, each kind of variable stands for its device copy. */
/* { dg-languages c c++ } */
#include "check.h"
#include <openacc.h>

enum { N = 16 };
static int global[N];

struct holder {
  int *values;
};

static void fill(int *device, int value) {
#pragma acc parallel loop deviceptr(device)
  for (int i = 0; i < N; i++)
    device[i] = value + i;
}

static void run(int yes, int no) {
  int local[N], behind[N], member[N], absent[N], *p = behind, *q = absent;
  struct holder item = {member}, *s = &item;
  void *want[4], *got[4];
#pragma acc data copyout(global, local, p[0:N], s->values[0:N])
  {
    want[0] = acc_deviceptr(&global[2]);
    want[1] = acc_deviceptr(p);
    want[2] = absent;
    want[3] = p;
#pragma acc host_data use_device(global, local[0:N], p, s->values) if (yes)
    {
      fill(global, 10);
      fill(&local[0], 20);
      fill(s->values, 30);
      got[0] = &global[2];
      got[1] = p;
#pragma acc parallel loop deviceptr(p)
      for (int i = 0; i < N; i++)
        p[i] = 40 + i;
    }
#pragma acc host_data use_device(q) if_present
    got[2] = q;
#pragma acc host_data use_device(p) if (no)
    got[3] = p;
  }
  for (int i = 0; i < 4; i++)
    CHECK(got[i] == want[i]);
  CHECK_EACH(i, N, global, 10 + i);
  CHECK_EACH(i, N, local, 20 + i);
  CHECK_EACH(i, N, member, 30 + i);
  CHECK_EACH(i, N, behind, 40 + i);
}

int main(void) {
  run(1, 0);
  return 0;
}
