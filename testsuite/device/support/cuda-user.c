/* Does one thing, named by its argument, for the stand-in driver to record.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "check.h"
#include <dlfcn.h>
#include <openacc.h>
#include <pthread.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 1 << 16 };
static int data[N];

static void first(int queue) {
#pragma acc parallel loop present(data) async(queue) /* FIRST */
  for (int i = 0; i < N; i++)
    data[i] = i;
}

static void second(int queue) {
#pragma acc parallel loop present(data) async(queue) /* SECOND */
  for (int i = 0; i < N; i++)
    data[i] += 2;
}

static void *on_a_thread(void *unused) {
  first(acc_async_sync);
  return unused;
}

/* A CUDA-aware MPI asks the driver for the context of the thread that calls it. */
static void *lend_address(void *unused) {
  int (*get_context)(void **) = dlsym(dlopen("libcuda.so.1", RTLD_LAZY), "cuCtxGetCurrent");
  int (*set_context)(void *) = dlsym(dlopen("libcuda.so.1", RTLD_LAZY), "cuCtxSetCurrent");
  void *primary = acc_get_current_cuda_context(), *seen = NULL;
  set_context(NULL);
#pragma acc host_data use_device(data)
  get_context(&seen);
  CHECK(seen == primary);
  return unused;
}

static void use_threads(void *(*work)(void *)) {
  pthread_t threads[4];
  for (size_t i = 0; i < COUNT(threads); i++)
    CHECK(!pthread_create(&threads[i], NULL, work, NULL));
  for (size_t i = 0; i < COUNT(threads); i++)
    CHECK(!pthread_join(threads[i], NULL));
}

static int use_a_child(void) {
  int status = 0;
  if (!fork()) {
    first(acc_async_sync);
    exit(0);
  }
  wait(&status);
  CHECK(WIFEXITED(status));
  return WEXITSTATUS(status);
}

static void use_handles(void) {
  int (*create)(void **, unsigned) = dlsym(dlopen("libcuda.so.1", RTLD_LAZY), "cuStreamCreate");
  int (*is_busy)(void *) = dlsym(dlopen("libcuda.so.1", RTLD_LAZY), "cuStreamQuery");
  void *own_stream = NULL;
  CHECK(acc_get_current_cuda_context() && !create(&own_stream, 0));
  CHECK(acc_get_cuda_stream(1) && acc_get_cuda_stream(1) != acc_get_cuda_stream(2));
  acc_set_cuda_stream(1, own_stream);
  CHECK(acc_get_cuda_stream(1) == own_stream);
#pragma acc update device(data[0 : 4]) async(1)
  CHECK(is_busy(own_stream));
  acc_wait(1);
  CHECK(
      !strcmp(acc_get_property_string(0, acc_device_nvidia, acc_property_name), "Stand-in GPU 0"));
  CHECK(acc_get_property(0, acc_device_nvidia, acc_property_memory) == (size_t)4096 << 20);
  CHECK(acc_get_property(0, acc_device_nvidia, acc_property_free_memory) >> 30 == 2);
}

static void use_own_memory(int *own) {
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    own[i] += i;
}

static void mark(const char *word) {
  (void)fprintf(stderr, "%s\n", word);
}

static void use_small_data(void) {
  int least = 5, weights[10] = {1, 2, 3};
  double sum = 0.5;
  mark("from");
#pragma acc parallel loop present(data) copyin(weights) reduction(+ : sum) reduction(min : least)
  for (int i = 0; i < N; i++) {
    sum += data[i] * weights[i % 10];
    least = data[i] < least ? data[i] : least;
  }
  mark("until");
  CHECK(least == 5 && sum == 0.5); /* No kernel has run. */
}

static void copy_in_the_background(void) {
  static char up[80 << 20], down[8 << 20];
#pragma acc enter data copyin(up, down)
  mark("from");
  first(1);
#pragma acc update self(data[0 : 4]) async(3)
#pragma acc update device(up) async(1)
#pragma acc update self(down) async(2)
  mark("until");
#pragma acc wait
}

int main(int argc, char **argv) {
  CHECK(argc == 2);
  const char *action = argv[1];
  if (!strcmp(action, "nothing"))
    return 0;
#pragma acc enter data copyin(data)
  if (!strcmp(action, "threads")) {
    use_threads(on_a_thread);
    use_threads(lend_address);
  } else if (!strcmp(action, "fork")) {
    return use_a_child();
  } else if (!strcmp(action, "handles")) {
    use_handles();
  } else if (!strcmp(action, "own")) {
    use_own_memory((int *)4096);
  } else if (!strcmp(action, "small")) {
    use_small_data();
  } else if (!strcmp(action, "background")) {
    copy_in_the_background();
  } else if (!strcmp(action, "huge")) {
    char *huge = malloc(64 << 20);
#pragma acc enter data create(huge[0 : 64 << 20])
  } else {
    int queue = strcmp(action, "async") ? acc_async_sync : 1;
    first(queue);
    second(queue);
    first(queue);
#pragma acc wait
  }
}
