/* This process's place among the ranks that an MPI launcher or Slurm started on its node.
   SPDX-License-Identifier: MIT */
#ifndef OFFRAMP_DEVICE_RANKS_H
#define OFFRAMP_DEVICE_RANKS_H

/* From 0, which it also is with no launcher. */
int ofr_local_rank(void);

/* This rank's share of the node's cores. */
int ofr_own_cores(void);

/* The number of threads that the program or the environment gave OpenMP, or else this rank's share
   of the node's cores. */
int ofr_host_threads(void);

#endif
