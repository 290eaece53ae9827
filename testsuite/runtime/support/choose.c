/* Runs a region, then one on a new thread, after choosing the device that its argument names.
   SPDX-License-Identifier: MIT */
#include <openacc.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

static void *launch(void *name) {
  int away = -1;
#pragma acc serial copyout(away)
  away = acc_on_device(acc_device_not_host);
  printf("%s away=%d number=%d\n", (char *)name, away, acc_get_device_num(acc_get_device_type()));
  return NULL;
}

int main(int argc, char **argv) {
  if (argc > 1 && !strcmp(argv[1], "nvidia"))
    acc_set_device_num(acc_get_num_devices(acc_device_nvidia) > 1, acc_device_nvidia);
  if (argc > 1 && !strcmp(argv[1], "host"))
    acc_set_device_type(acc_device_host);
  launch("main");
  pthread_t thread;
  pthread_create(&thread, NULL, launch, "thread");
  pthread_join(thread, NULL);
  return 0;
}
