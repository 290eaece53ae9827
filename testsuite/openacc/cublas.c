/* cuBLAS works on host_data's pointers, in order with regions on a queue's stream or on its own. */
/* { dg-devices nvidia } */
/* { dg-options -ldl } */
#include "check.h"
#include <dlfcn.h>
#include <openacc.h>

enum { N = 1 << 22, ROUNDS = 8, UNSUPPORTED = 77 };

static struct {
  void *handle;
  int (*set_stream)(void *handle, void *stream);
  int (*axpy)(void *handle, int n, const double *a, const double *x, int, double *y, int);
} blas;

/* Opened by name, so that the test can be built where there is no toolkit. */
static void open_cublas(void) {
  static const char *const names[] = {"libcublas.so", "libcublas.so.13", "libcublas.so.12",
                                      "/usr/local/cuda/lib64/libcublas.so"};
  void *library = NULL;
  for (size_t i = 0; i < COUNT(names) && !library; i++)
    library = dlopen(names[i], RTLD_NOW);
  if (!library)
    exit(UNSUPPORTED);
  int (*create)(void **) = dlsym(library, "cublasCreate_v2");
  blas.set_stream = dlsym(library, "cublasSetStream_v2");
  blas.axpy = dlsym(library, "cublasDaxpy_v2");
  CHECK(create(&blas.handle) == 0);
}

/* Each step needs the one before, so any that ran out of order would show. */
static void alternate(double *x, double *y, int queue) {
  const double three = 3;
  FILL(i, N, y, i % 7);
#pragma acc data create(x[0:N]) copy(y[0:N])
  {
    for (int round = 0; round < ROUNDS; round++) {
#pragma acc parallel loop async(queue)
      for (int i = 0; i < N; i++)
        x[i] = y[i];
#pragma acc host_data use_device(x, y)
      CHECK(blas.axpy(blas.handle, N, &three, x, 1, y, 1) == 0);
    }
#pragma acc wait(queue)
  }
  CHECK_EACH(i, N, y, i % 7 << 2 * ROUNDS);
}

int main(void) {
  double *x = malloc(N * sizeof *x), *y = malloc(N * sizeof *y);
  open_cublas();
  alternate(x, y, acc_async_sync);
  CHECK(blas.set_stream(blas.handle, acc_get_cuda_stream(1)) == 0);
  alternate(x, y, 1);
  CHECK(blas.set_stream(blas.handle, acc_get_cuda_stream(acc_async_sync)) == 0);
  alternate(x, y, acc_async_sync);
  free(x);
  free(y);
}
