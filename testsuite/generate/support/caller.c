/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "check.h"
#include "routines.h"
#include <openacc.h>

int main(void) {
  enum { N = 1000 };
  int out[N];
  set_scale(3);
  if (!acc_get_property(0, acc_get_device_type(), acc_property_shared_memory_support))
    spoil_scale();
#pragma acc parallel loop copyout(out)
  for (int i = 0; i < N; i++)
    out[i] = middle(i);
  CHECK_EACH(i, N, out, 3 * i + 10 * (i % 4));
}
