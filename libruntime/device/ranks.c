/* This process's place among the ranks of its node, as launchers tell it in the environment.
   SPDX-License-Identifier: MIT */
#include "device/ranks.h"

#include "core/support.h"
#include <limits.h>
#include <omp.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

static struct {
  int rank, ranks;
  int cores; /* that the ranks share */
} node = {0, 1, INT_MAX};

static int default_threads;

__attribute__((constructor)) static void note_default_threads(void) {
  default_threads = omp_get_max_threads();
}

static bool ask_mpi_launchers(void) {
  static const struct {
    const char *rank, *ranks;
  } launchers[] = {
      {"OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE"},
      {"MPI_LOCALRANKID", "MPI_LOCALNRANKS"}, /* Hydra: MPICH, Intel MPI and MVAPICH */
      {"MV2_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_SIZE"},
      {"MVP_COMM_WORLD_LOCAL_RANK", "MVP_COMM_WORLD_LOCAL_SIZE"},
      {"PALS_LOCAL_RANKID", "PALS_LOCAL_SIZE"},
  };
  for (size_t i = 0; i < OFR_COUNT(launchers); i++)
    if (ofr_text_setting(launchers[i].rank)) {
      node.rank = ofr_number_setting(launchers[i].rank, 0, 0, INT_MAX);
      node.ranks = ofr_number_setting(launchers[i].ranks, 1, 1, INT_MAX);
      return true;
    }
  return false;
}

/* In Slurm's lists "2(x3),1" stands for 2, 2, 2, 1.  Returns 0 if LIST has no such entry. */
static long list_entry(const char *list, long index) {
  for (char *rest;; list = rest + 1) {
    long value = strtol(list, &rest, 10), repeats = 1;
    if (!strncmp(rest, "(x", 2)) {
      repeats = strtol(rest + 2, &rest, 10);
      rest += *rest == ')';
    }
    if (repeats < 1 || (*rest && *rest != ','))
      return 0;
    if (index < repeats)
      return value;
    if (!*rest)
      return 0;
    index -= repeats;
  }
}

/* A batch script has a SLURM_LOCALID too, but it is no step and shares its cores with nobody. */
static void ask_slurm(void) {
  const char *list = ofr_text_setting("SLURM_STEP_TASKS_PER_NODE");
  if (!list)
    return;
  int index = ofr_number_setting("SLURM_NODEID", 0, 0, INT_MAX);
  long tasks = list_entry(list, index);
  if (tasks < 1 || tasks > INT_MAX)
    ofr_fatal(NULL, "SLURM_STEP_TASKS_PER_NODE is \"%s\", which has no count for node %d", list,
              index);
  node.ranks = (int)tasks;
  node.rank = ofr_number_setting("SLURM_LOCALID", 0, 0, INT_MAX);
  node.cores = ofr_number_setting("SLURM_CPUS_ON_NODE", INT_MAX, 1, INT_MAX);
}

/* The cores of the job or container, however this rank is bound.  Linux cuts a request for every
   core down to those. */
static int unbound_cores(void) {
  cpu_set_t bound, all;
  memset(&all, 0xFF, sizeof all);
  if (sched_getaffinity(0, sizeof bound, &bound) || sched_setaffinity(0, sizeof all, &all))
    return omp_get_num_procs();
  sched_getaffinity(0, sizeof all, &all);
  sched_setaffinity(0, sizeof bound, &bound);
  return CPU_COUNT(&all);
}

/* Slurm comes last, since mpirun starts its daemons through srun and the ranks inherit that. */
static void ask_launchers(void) {
  if (!ask_mpi_launchers())
    ask_slurm();
  if (node.ranks == 1)
    return;
  int reachable = unbound_cores();
  node.cores = OFR_MIN(node.cores, reachable);
}

static void learn_node(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, ask_launchers);
}

int ofr_local_rank(void) {
  learn_node();
  return node.rank;
}

/* A rank's binding only limits its share: ranks that are bound to one socket still divide it. */
int ofr_own_cores(void) {
  learn_node();
  int bound = omp_get_num_procs();
  return node.ranks == 1 ? bound : OFR_MIN(bound, OFR_MAX(node.cores / node.ranks, 1));
}

int ofr_host_threads(void) {
  learn_node();
  int threads = omp_get_max_threads();
  if (node.ranks == 1 || threads != default_threads || ofr_text_setting("OMP_NUM_THREADS"))
    return threads;
  return ofr_own_cores();
}
