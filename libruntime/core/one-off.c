/* Threads that serve one launch, for a program's first few.
   SPDX-License-Identifier: MIT

   libgomp starts a team by spinning until every thread has come.  Where the system puts a new
   thread on its creator's core, or the other cores are busy, that takes milliseconds.  These
   threads start on other cores, and nobody waits for one that is late. */
#include "core/run.h"
#include <omp.h>
#include <sched.h>
#include <semaphore.h>
#include <stdlib.h>

/* So many starts cost about as much as that wait, which is then worth paying. */
enum { MOST_STARTS = 128 };

/* It may outlive its launch. */
struct job {
  struct ofr_shares shares;
  atomic_long taken, done;
  atomic_int holders;
  sem_t finished;
};

static void work_on(struct job *job) {
  for (int64_t part; (part = job->taken++) < job->shares.parts;) {
    job->shares.share(job->shares.arguments, part, job->shares.parts);
    if (++job->done == job->shares.parts)
      sem_post(&job->finished);
  }
}

static void let_go(struct job *job) {
  if (--job->holders > 0)
    return;
  sem_destroy(&job->finished);
  free(job);
}

static void *help(void *any_job) {
  struct job *job = any_job;
  ofr_self.run = job->shares.run;
  work_on(job);
  let_go(job);
  return NULL;
}

/* Only libgomp's own threads follow those settings. */
static bool has_thread_settings(int threads) {
  return omp_get_proc_bind() != omp_proc_bind_false || omp_get_thread_limit() < threads ||
         getenv("OMP_STACKSIZE") || getenv("GOMP_STACKSIZE");
}

/* False in a team of the program's, or if there is no other core. */
static bool find_other_cores(cpu_set_t *cores) {
  if (omp_in_parallel() || sched_getaffinity(0, sizeof *cores, cores) != 0)
    return false;
  CPU_CLR(sched_getcpu(), cores);
  return CPU_COUNT(cores) > 0;
}

static void start_helpers(struct job *job, int count, const cpu_set_t *cores) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_attr_setaffinity_np(&attributes, sizeof *cores, cores);
  for (pthread_t thread; count > 0 && job->taken < job->shares.parts - 1; count--) {
    job->holders++;
    if (pthread_create(&thread, &attributes, help, job) != 0)
      job->holders--;
  }
  pthread_attr_destroy(&attributes);
}

bool ofr_share_once(const struct ofr_shares *shares, int threads) {
  static _Thread_local int starts;
  if (starts == 0 && has_thread_settings(threads))
    starts = MOST_STARTS;
  cpu_set_t cores;
  if (starts >= MOST_STARTS || !find_other_cores(&cores))
    return false;
  starts += threads - 1;
  struct job *job = ofr_duplicate(&(struct job){*shares, .holders = 1}, sizeof *job);
  sem_init(&job->finished, 0, 0);
  start_helpers(job, threads - 1, &cores);
  work_on(job);
  while (sem_wait(&job->finished) != 0) {
  }
  let_go(job);
  return true;
}
