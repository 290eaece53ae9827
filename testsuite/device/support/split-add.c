/* A vector add that the program itself shares between all OpenCL devices.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "check.h"
#include <openacc.h>

#ifndef SCALE
#define SCALE 1
#endif
enum { N = 100003 };
static float a[N], b[N], c[N];

int main(void) {
  FILL(i, N, a, (float)random_below(1000));
  FILL(i, N, b, (float)random_below(1000));
  int devices = acc_get_num_devices(acc_device_not_host);
  for (int device = 0; device < devices; device++) {
    int start = N * device / devices, count = N * (device + 1) / devices - start;
    acc_set_device_num(device, acc_get_device_type());
#pragma acc parallel loop copyin(a[start : count], b[start : count]) copyout(c[start : count]) async
    for (int i = start; i < start + count; i++)
      c[i] = a[i] + SCALE * b[i];
  }
  for (int device = 0; device < devices; device++) {
    acc_set_device_num(device, acc_get_device_type());
    acc_wait_all();
  }
  CHECK_EACH(i, N, c, a[i] + SCALE * b[i]);
}
