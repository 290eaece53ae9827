/* Says where its regions ran, and what they saw there.
   SPDX-License-Identifier: MIT */
#include <offload.h>
#include <stdio.h>
#include <stdlib.h>

int shared_out(void);
int level = 1;

int main(int argc, char **argv) {
  int card = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 0, values[25] = {0}, ran = 0;
  _Offload_status status = OFFLOAD_STATUS_INITIALIZER;
  level = 2;
#pragma offload target(mic : card) status(status) mandatory in(values)out(ran)
  ran = 1 + values[0];
  printf("status %d on %d, ran %d\n", status.result, status.device_number, ran);
  _Offload_report(0);
#pragma offload target(mic : card) signal(&ran)
  {
    volatile char deep[getenv("DEEP") ? 80 << 20 : 1];
    deep[0] = deep[sizeof deep - 1] = 0;
    const char *colour = getenv("COLOUR");
    printf("device %d of %d, physical %d, %d threads, colour %s, level %d\n",
           _Offload_get_device_number(), _Offload_number_of_devices(),
           _Offload_get_physical_device_number(), omp_get_max_threads(), colour ? colour : "none",
           shared_out());
  }
#pragma offload_wait target(mic : card) wait(&ran)
  return 0;
}
