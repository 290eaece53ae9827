/* Forks, unloads a library or exits, as its argument says, while other threads are busy.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "check.h"
#include <dlfcn.h>
#include <openacc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 4, TIMES = 40, N = 1000 };
static atomic_bool stopping;
static atomic_int steps;

static void step(int queue) {
  int values[N];
#ifdef LEO
#pragma offload target(mic : 0) out(values) signal(values)
#pragma omp parallel for
#else
#pragma acc parallel loop copyout(values) async(queue)
#endif
  for (int i = 0; i < N; i++)
    values[i] = i + queue;
#ifdef LEO
#pragma offload_wait target(mic : 0) wait(values)
#else
#pragma acc wait(queue)
#endif
  CHECK_EACH(i, N, values, i + queue);
  steps++;
}

static void *keep_busy(void *number) {
  while (!stopping)
    step((int)(intptr_t)number);
  return NULL;
}

static void fork_often(void) {
  for (int time = 0; time < TIMES; time++) {
    pid_t child = fork();
    if (!child) {
      step(acc_async_sync);
      step(1);
      exit(0);
    }
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
  }
}

static void unload_often(void) {
  for (int time = 0; time < TIMES; time++) {
    int values[N] = {0};
    void *library = dlopen("./plugin.so", RTLD_NOW);
    CHECK(library);
    void (*fill_later)(int *, int, int) = dlsym(library, "fill_later");
    fill_later(values, N, time % 3);
    CHECK(!dlclose(library));
    CHECK_EACH(i, N, values, i + i % 4 + 1);
  }
}

static void queue_last_words(void) {
#pragma acc serial async(7)
  printf("last words\n");
}

static void *exit_from_thread(void *unused) {
  queue_last_words();
  exit(0);
  return unused;
}

int main(int argc, char **argv) {
  CHECK(argc == 2);
  pthread_t threads[THREADS], leaver;
  for (intptr_t i = 0; i < THREADS; i++)
    CHECK(!pthread_create(&threads[i], NULL, keep_busy, (void *)(i ? i - 1 : acc_async_sync)));
  while (steps < THREADS)
    step(0);

  if (!strcmp(argv[1], "exit")) {
    CHECK(!pthread_create(&leaver, NULL, exit_from_thread, NULL));
    pause();
  } else if (!strcmp(argv[1], "fork")) {
    fork_often();
  } else {
    unload_often();
  }
  stopping = true;
  for (int i = 0; i < THREADS; i++)
    CHECK(!pthread_join(threads[i], NULL));
  queue_last_words();
}
