/* Makes the mistake that its argument names.  Each directive's line ends with that name.
   SPDX-License-Identifier: MIT */
#include <offload.h>
#include <stdlib.h>
#include <string.h>

static int data[100], copy[100];

int main(int argc, char **argv) {
  int *p = data + 10, *q = data, *nowhere = NULL, none = argc - 2, row[4] = {0};
  (void)q, (void)row;
#define IS(name) (strcmp(argv[1], name) == 0)
#pragma offload_transfer target(mic) in(p : length(10) free_if(0))            /* device */
#pragma offload_transfer target(mic : none - 2) if (IS("number"))             /* number */
#pragma offload_transfer target(mic) if (IS("absent")) in(q : alloc_if(0))    /* absent */
#pragma offload_transfer target(mic) if (IS("long")) out(p [5:6] : alloc_if(0)) /* long */
#pragma offload_transfer target(mic) if (IS("longer")) in(p : length(12))     /* longer */
#pragma offload_transfer target(mic) if (IS("overlap")) in(q : length(11))    /* overlap */
#pragma offload_transfer target(mic) if (IS("empty")) in(q : length(none))    /* empty */
#pragma offload_transfer target(mic) if (IS("negative")) in(q [0:none - 1])   /* negative */
#pragma offload_transfer target(mic) if (IS("slice")) in(row [0:none])        /* slice */
#pragma offload_transfer target(mic) if (IS("outside")) in(row [2:none + 3])  /* outside */
#pragma offload_transfer target(mic) if (IS("align")) in(q : align(24))       /* align */
#pragma offload_transfer target(mic) if (IS("into")) in(copy [0:3] : into(row [0:2])) /* into */
#pragma offload_wait target(mic : 0) if (IS("tag")) wait(42)                  /* tag */
  if (IS("signaled"))
    _Offload_signaled(0, q);
  char *huge = (char *)((uintptr_t)1 << 56); // NOLINT(performance-no-int-to-ptr)
#pragma offload_transfer target(mic) if (IS("memory")) nocopy(huge [0:1L << 55] : alloc_if(1)) /* memory */
  if (IS("crash")) {
#pragma offload target(mic) in(nowhere) /* crash */
    *(volatile int *)nowhere = 1;       // NOLINT(clang-analyzer-core.NullDereference)
  }
  if (IS("exit")) {
#pragma offload target(mic) /* exit */
    exit(3);
  }
  return 0;
}
