/* Makes the mistake that its argument names.  A comment marks the line that must be blamed.
   SPDX-License-Identifier: MIT */
#include <openacc.h>
#include <stdlib.h>
#include <string.h>

static int a[100];

int main(int argc, char **argv) {
  const char *mistake = argv[1];
  int *p = a;
  long negative = -argc, huge = 1L << 50;
#pragma acc enter data copyin(a[10 : 20])
  if (!strcmp(mistake, "absent")) {
#pragma acc data present(p[50 : 5]) /* absent */
    a[0]++;
  } else if (!strcmp(mistake, "pointer")) {
    p += 40;
#pragma acc parallel loop default(present) /* pointer */
    for (int i = 0; i < 5; i++)
      p[p[i]] = 0;
  } else if (!strcmp(mistake, "partial")) {
#pragma acc enter data copyin(p[0 : 20]) /* partial */
  } else if (!strcmp(mistake, "exit")) {
#pragma acc exit data copyout(a[20 : 20]) /* exit */
  } else if (!strcmp(mistake, "update")) {
#pragma acc update self(a[40 : 1]) /* update */
  } else if (!strcmp(mistake, "use_device")) {
    p += 40;
#pragma acc host_data use_device(p) /* use_device */
    a[0] = p != NULL;
  } else if (!strcmp(mistake, "negative")) {
#pragma acc enter data create(p[50 : negative]) /* negative */
  } else if (!strcmp(mistake, "memory")) {
    char *vast = (char *)(1L << 52);
#pragma acc enter data create(vast[0 : huge]) /* memory */
  } else if (!strcmp(mistake, "queue")) {
#pragma acc update self(a[10 : 1]) async(negative - 10) /* queue */
  } else if (!strcmp(mistake, "shutdown")) {
#pragma acc data present(a[10 : 1])
    {
#pragma acc shutdown /* shutdown */
    }
  } else if (!strcmp(mistake, "free")) {
    p = acc_malloc(8);
    acc_free(p);
    acc_free(p);
  } else if (!strcmp(mistake, "map")) {
    acc_map_data(a, acc_malloc(sizeof a), sizeof a);
  } else if (!strcmp(mistake, "unmap")) {
    acc_unmap_data(a + 10);
  } else if (!strcmp(mistake, "number")) {
    acc_set_device_num(7, acc_get_device_type());
  }
  return 0;
}
