/* Preloaded, it makes a job of 24 cores, in which this rank is bound to the first BOUND_CORES.
   SPDX-License-Identifier: MIT */
#include <sched.h>
#include <stdlib.h>

enum { JOB_CORES = 24 };

static int allowed;

int omp_get_num_procs(void) {
  const char *bound = getenv("BOUND_CORES");
  if (!allowed)
    allowed = bound ? (int)strtol(bound, NULL, 10) : JOB_CORES;
  return allowed;
}

int sched_getaffinity(pid_t pid, size_t bytes, cpu_set_t *set) {
  (void)pid;
  CPU_ZERO_S(bytes, set);
  for (int core = 0; core < omp_get_num_procs(); core++)
    CPU_SET_S(core, bytes, set);
  return 0;
}

int sched_setaffinity(pid_t pid, size_t bytes, const cpu_set_t *set) {
  (void)pid;
  allowed = CPU_COUNT_S(bytes, set) < JOB_CORES ? CPU_COUNT_S(bytes, set) : JOB_CORES;
  return 0;
}
