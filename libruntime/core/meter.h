/* How many bytes a region's kernels touch, for the profile.
   SPDX-License-Identifier: MIT

   The region's `slices` describes its subscripts, and while a run has a meter that comes here. */
#ifndef OFFRAMP_CORE_METER_H
#define OFFRAMP_CORE_METER_H

#include "core/run.h"

/* Each byte counts once if it is read and once if it is written.  RECORD is translated.  Negative
   if the region cannot say, or if other devices may take a share. */
int64_t ofr_touched_bytes(struct offramp_run *run, const void *record);

/* As offramp_slice_use, offramp_slice_loop and offramp_slice_read. */
void ofr_meter_use(struct offramp_run *run, int64_t map, int64_t flags, int64_t low,
                   int64_t low_step, int64_t high, int64_t high_step);
void ofr_meter_loop(struct offramp_run *run, int64_t first, int64_t end, int64_t operations);
void ofr_meter_read(struct offramp_run *run, void *value, const void *device, int64_t bytes);

#endif
