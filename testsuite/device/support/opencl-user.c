/* The program's own OpenCL calls keep their order with directives.
   SPDX-License-Identifier: GPL-3.0-or-later */
#define CL_TARGET_OPENCL_VERSION 200
#include "check.h"
#include <CL/cl.h>
#include <openacc.h>

enum { N = 5000 };

static void fill_then_add(int *values, int async, int value) {
  CHECK(!clEnqueueSVMMemFill(acc_get_opencl_queue(async), acc_deviceptr(values), &value,
                             sizeof value, N * sizeof value, 0, NULL, NULL));
#pragma acc parallel loop present(values[0 : N]) async(async)
  for (int i = 0; i < N; i++)
    values[i] += i;
#pragma acc update self(values[0 : N]) async(async)
  while (!acc_async_test(async))
    continue;
  CHECK_EACH(i, N, values, value + i);
}

int main(void) {
  static int values[N];
#pragma acc enter data create(values)
  fill_then_add(values, 1, 70);
  cl_command_queue own = clCreateCommandQueueWithProperties(
      acc_get_current_opencl_context(), acc_get_current_opencl_device(), NULL, NULL);
  CHECK(own && acc_set_opencl_queue(2, own) && acc_get_opencl_queue(2) == own);
  fill_then_add(values, 2, 900);
  CHECK(!acc_get_cuda_stream(2));
  acc_shutdown(acc_device_opencl);
  CHECK(!clFinish(own) && !clReleaseCommandQueue(own));
}
