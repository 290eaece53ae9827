/* Prints this rank's device and how many threads a large region gets there.
   SPDX-License-Identifier: MIT */
#include <dirent.h>
#include <omp.h>
#include <openacc.h>
#include <stdio.h>
#include <string.h>

static int count_threads(void) {
  int count = 0;
  DIR *tasks = opendir("/proc/self/task");
  for (struct dirent *entry; tasks && (entry = readdir(tasks));)
    count += entry->d_name[0] != '.';
  if (tasks)
    closedir(tasks);
  return count;
}

int main(int argc, char **argv) {
  if (argc > 1 && !strcmp(argv[1], "choose")) {
    omp_set_num_threads(13);
    acc_set_device_num(1, acc_get_device_type());
  }
  double sum = 0;
#pragma acc parallel loop reduction(+ : sum)
  for (int i = 0; i < 1 << 24; i++)
    sum += 1.0 / (i + 1);
  printf("device=%d threads=%d\n", acc_get_device_num(acc_get_device_type()), count_threads());
  return sum < 17;
}
