/* Loads each library in turn, and unloads it while its region may still be queued.
   SPDX-License-Identifier: MIT */
#include "check.h"
#include <dlfcn.h>
#include <openacc.h>

enum { N = 100000 };
static int values[N];

int main(int argc, char **argv) {
#pragma acc data create(values)
  for (int at = 1; at < argc; at++) {
    void *library = dlopen(argv[at], RTLD_NOW);
    CHECK(library);
    int factor = *(int *)dlsym(library, "factor");
    ((void (*)(int *, int))dlsym(library, "scale"))(values, N);
    /* PoCL's threads call dlopen, so they cannot finish while dlclose waits for them. */
    if (acc_get_device_type() == acc_device_opencl)
      acc_wait(1);
    CHECK(dlclose(library) == 0 && !dlopen(argv[at], RTLD_NOW | RTLD_NOLOAD));
#pragma acc update self(values) wait(1)
    CHECK_EACH(i, N, values, factor * (i + 1 + i % 2));
  }
  return 0;
}
