/* Memory that is pooled, or freed on a queue, is given back when the device runs out.
   SPDX-License-Identifier: MIT */
/* { dg-devices emulator } */
/* { dg-launches 0 } */
/* { dg-option-sets -O2 } */
#include "check.h"
#include <openacc.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MIB = 1 << 20, ROOM = 100 };

static void limit_address_space(void) {
  FILE *file = fopen("/proc/self/statm", "r");
  rlim_t pages;
  CHECK(file && fscanf(file, "%lu", &pages) == 1);
  rlim_t limit = pages * (rlim_t)sysconf(_SC_PAGESIZE) + ROOM * MIB;
  CHECK(setrlimit(RLIMIT_AS, &(struct rlimit){limit, limit}) == 0);
}

int main(void) {
  char *host = malloc(ROOM * MIB);
  acc_create_async(host, 1, 1);
  acc_delete_async(host, 1, 1);
  acc_wait(1);
  limit_address_space();
  for (size_t mib = 55; mib <= 85; mib += 10) {
    acc_create(host, mib * MIB);
    CHECK(acc_malloc(mib * MIB) == NULL);
    acc_delete_async(host, mib * MIB, mib % 20 == 15 ? 1 : acc_async_sync);
  }
  CHECK(acc_malloc(80 * MIB) != NULL);
  return 0;
}
