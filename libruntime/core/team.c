/* How many host threads a region that was placed on the host gets.
   SPDX-License-Identifier: MIT

   A region's parts are the same however many threads run them, so this changes no result. */
#include "core/placement.h"
#include <stdio.h>
#include <unistd.h>

/* Nanoseconds. */
static const double thread_start = 25e3;
static const double repays_first_team = 700e3; /* which costs several threads' starts more */
static const double between_looks = 20e6; /* of a thread's work, before the load is read again */
static const double outlasts_spinning = 40e6;

/* libgomp keeps a team for each thread that starts one. */
static _Thread_local struct {
  double work;      /* so far, as one thread's time */
  int repaid;       /* the size that this work repays, less one */
  int size;         /* at the last look */
  int idle_cores;   /* then */
  double next_look; /* a value of `work` */
} team;

/* The tasks that are running or waiting for a core, this one included; 0 if Linux does not say. */
static long runnable_tasks(void) {
  FILE *file = fopen("/proc/loadavg", "re");
  if (!file)
    return 0;
  long count;
  bool is_known = fscanf(file, "%*s %*s %*s %ld", &count) == 1;
  fclose(file);
  return is_known ? count : 0;
}

/* The team's own threads may be spinning, and so among those tasks. */
static int count_idle_cores(int threads) {
  long others = runnable_tasks() - OFR_MAX(team.size, 1);
  if (others <= 0)
    return threads;
  long idle = sysconf(_SC_NPROCESSORS_ONLN) - others;
  return (int)OFR_MAX(OFR_MIN(idle, threads), 1);
}

/* The smallest team that gets through a part for each of THREADS as soon as one of SIZE does. */
static int trimmed(int size, int threads) {
  int rounds = (threads + size - 1) / size;
  return (threads + rounds - 1) / rounds;
}

/* One more thread than N saves work / N - work / (N + 1). */
static int repaid_size(int threads) {
  while (team.repaid + 1 < threads && team.work > repays_first_team &&
         team.work > thread_start * (team.repaid + 1.0) * (team.repaid + 2.0))
    team.repaid++;
  return team.repaid + 1;
}

struct ofr_placement ofr_choose_team(int threads, double time, bool is_guess) {
  team.work += time;
  if (is_guess)
    team.repaid = threads - 1;
  int size = repaid_size(threads);
  if (size == 1 && threads > 1)
    return (struct ofr_placement){1, {NULL, "the work so far would not repay starting threads"}};
  if (size == 1 || time >= outlasts_spinning)
    return (struct ofr_placement){.threads = size};

  /* libgomp's threads spin for milliseconds while one of them waits for a core. */
  if (team.work >= team.next_look) {
    team.idle_cores = count_idle_cores(threads);
    team.next_look = team.work + between_looks * team.idle_cores;
  }
  team.size = trimmed(OFR_MIN(size, team.idle_cores), threads);
  if (team.idle_cores < size)
    return (struct ofr_placement){team.size, {NULL, "other processes have the other cores"}};
  return (struct ofr_placement){.threads = team.size};
}
