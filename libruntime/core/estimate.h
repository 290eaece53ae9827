/* What a region would do, as its `estimate` tells it before anything is mapped.
   SPDX-License-Identifier: MIT */
#ifndef OFFRAMP_CORE_ESTIMATE_H
#define OFFRAMP_CORE_ESTIMATE_H

#include "core/run.h"

/* The region's use of one map. */
struct ofr_map_use {
  const struct offramp_map *map;
  int64_t direction;        /* as offramp_estimate_direction has it */
  struct ofr_range touched; /* roughly; empty if unknown */
  struct ofr_range filled;  /* surely written */
};

/* Times are in nanoseconds on a nominal machine, and leave out start-up. */
struct ofr_estimate {
  OFR_VECTOR(struct ofr_map_use, 16) uses; /* the directive's maps, and then the region's globals */
  int64_t other_direction;                 /* through pointers that could lead into any of them */
  int threads;                             /* that the host has */
  double shared_time;                      /* of one thread, on the work that threads could share */
  double host_time;                        /* of all threads, on all of the work */
  double gpu_time;
  bool is_guess; /* there may be far more work */
};

/* RUN is on `multicore`, and RECORD has the region's globals. */
void ofr_make_estimate(struct ofr_estimate *estimate, struct offramp_run *run, const void *record);
void ofr_finish_estimate(struct ofr_estimate *estimate);

/* ---- observe.c: each says why the region needs its device, or has no text ---- */

/* From its code and its clauses alone.  `estimate` may be called only if there is none. */
struct ofr_reason ofr_asks_for_device(const struct offramp_region *region,
                                      const struct offramp_directive *directive);
/* From where its data is on the open DEVICE.  The same goes for this. */
struct ofr_reason ofr_has_data_on(struct ofr_device *device, const struct offramp_region *region,
                                  const struct offramp_directive *directive, const void *record);
/* From clauses that would leave the host's data other than a run in place does. */
struct ofr_reason ofr_needs_copies(const struct ofr_estimate *estimate);

#endif
