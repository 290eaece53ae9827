/* A little of everything that the reports tell of.  An argument adds an ending.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include <openacc.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 5000, REPEATS = 1003 };

static float a[N], b[N], absent[N];

static void scale(void) {
#pragma acc parallel loop present(a, b) /* SCALE */
  for (int i = 0; i < N; i++)
    b[i] = 2 * a[i];
}

static void fork_a_child(void) {
  if (fork() == 0) {
    acc_set_device_type(acc_device_host);
    scale();
    return;
  }
  wait(NULL);
}

int main(int argc, char **argv) {
  const char *ending = argc > 1 ? argv[1] : "";
  if (!strcmp(ending, "worker") && fork() != 0)
    return wait(NULL) < 0;
#pragma acc data copyin(a[0 : N]) copyout(b[0 : N]) /* DATA */
  {
    for (int i = 0; i < REPEATS; i++)
      scale();
#pragma acc kernels async(3) /* KERNELS */
    for (int i = 0; i < N; i++)
      b[i] += 1;
#pragma acc update self(b[0 : 10]) async(3) /* UPDATE */
#pragma acc wait(3)                         /* WAIT */
    if (!strcmp(ending, "dump"))
      acc_present_dump();
#pragma acc update device(absent) if (!strcmp(ending, "absent")) /* LAST */
  }
  acc_free(acc_malloc(100));
  if (!strcmp(ending, "fork"))
    fork_a_child();
  printf("%g\n", b[N - 1]);
  return 0;
}
