/* What copies cost on the current device.  On `nvidia` they stand beside the driver's own copies
   of pageable memory, which is what cudaMemcpy makes of a plain array.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "harness.h"
#include <dlfcn.h>
#include <openacc.h>

enum { LARGE = (256 << 20) / sizeof(int), SMALL = 64, REPEATS = 1000 };

static int (*cuda_copy)(void *to, const void *from, size_t bytes), (*cuda_wait)(void);

static void find_cuda(void) {
  if (acc_get_device_type() != acc_device_nvidia)
    return;
  void *driver = dlopen("libcuda.so.1", RTLD_LAZY);
  cuda_copy = dlsym(driver, "cuMemcpy");
  cuda_wait = dlsym(driver, "cuCtxSynchronize");
}

static double pageable_ms(void *to, const void *from) {
  return cuda_copy ? TIMED(failures += cuda_copy(to, from, LARGE * sizeof(int)) || cuda_wait()) : 0;
}

static void show(const char *name, double ms, double pageable, int ok) {
  printf("%-28s %10.4f", name, ms);
  if (pageable)
    printf(" %10.4f %8.2fx", pageable, pageable / ms);
  puts(ok ? "" : " WRONG");
  failures += !ok;
}

static void upload(int *a, int queue) {
#pragma acc update device(a[0:LARGE]) async(queue)
}

static void download(int *a, int queue) {
#pragma acc update self(a[0:LARGE]) async(queue)
}

static void count_from(int first, int *a) {
  for (int i = 0; i < LARGE; i++)
    a[i] = first + i;
}

static int counts_from(int first, const int *a, int on_device) {
  int wrong = 0;
#pragma acc parallel loop present(a[0:LARGE]) reduction(|: wrong) if (on_device)
  for (int i = 0; i < LARGE; i++)
    wrong |= a[i] != first + i;
  return !wrong;
}

static void run_large(const char *name) {
  /* Zeros would be one page that the system lends, and stay in the cache. */
  int *a = RANDOM(int, LARGE, ~at), *b = RANDOM(int, LARGE, at);
#pragma acc data create(a[0:LARGE]) copyin(b[0:LARGE])
  {
    double up = pageable_ms(acc_deviceptr(a), a), down = pageable_ms(a, acc_deviceptr(a)), ms;
    const int queues[] = {acc_async_sync, 1};
    for (int async = 0; async < 2; async++) {
      count_from(async, a);
      ms = TIMED((upload(a, queues[async]), acc_wait_all()));
      show(async ? "update device async" : "update device", ms, up, counts_from(async, a, 1));
      count_from(-1, a);
      ms = TIMED((download(a, queues[async]), acc_wait_all()));
      show(async ? "update self async" : "update self", ms, down, counts_from(async, a, 0));
    }
    count_from(2, a), count_from(-1, b);
    ms = TIMED((upload(a, 1), download(b, 2), acc_wait_all()));
    show("both at once", ms, up + down, counts_from(2, a, 1) && counts_from(0, b, 0));
  }
  free(a), free(b);
}

static int sum(const int *v) {
  int total = 0;
  for (int call = 0; call < REPEATS; call++)
#pragma acc parallel loop present(v[0:SMALL]) reduction(+: total)
    for (int i = 0; i < SMALL; i++)
      total += v[i];
  return total;
}

static void spread(const int *v, int (*rows)[2 * SMALL]) {
  int *a = rows[0], *b = rows[1], *c = rows[2], *d = rows[3];
  for (int call = 0; call < REPEATS; call++)
#pragma acc parallel loop present(v[0:SMALL]) copy(a[0:SMALL], b[0:SMALL], c[0:SMALL], d[0:SMALL])
    for (int i = 0; i < SMALL; i++)
      a[i] += v[i], b[i] += v[i], c[i] += v[i], d[i] += v[i];
}

static void run_small(const char *name) {
  int *v = RANDOM(int, SMALL, 1), rows[4][2 * SMALL] = {{0}}, total, calls = 0, ok = 1;
#pragma acc data copyin(v[0:SMALL])
  {
    double ms = TIMED(total = sum(v));
    show("1000 reductions", ms, 0, total == REPEATS * SMALL);
    ms = TIMED((calls++, spread(v, rows)));
    for (int i = 0; i < 4 * SMALL; i++)
      ok &= rows[i / SMALL][i % SMALL] == calls * REPEATS;
    show("1000 regions with 4 copies", ms, 0, ok);
  }
  free(v);
}

int main(int argc, char **argv) {
  static const struct workload all[] = {{"large", run_large}, {"small", run_small}, {0}};
  find_cuda();
  printf("%-28s %10s%s\n", getenv("ACC_DEVICE_TYPE") ?: "", "ms",
         cuda_copy ? "   pageable  speed-up" : "");
  return run_workloads(all, argc, argv);
}
