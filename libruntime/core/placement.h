/* Where a region runs when neither the environment nor the program has named a device.
   SPDX-License-Identifier: MIT */
#ifndef OFFRAMP_CORE_PLACEMENT_H
#define OFFRAMP_CORE_PLACEMENT_H

#include "report/event.h"

/* RECORD has the region's globals.  A GPU's driver is loaded only if the region needs or repays it,
   and nothing here reads a clock. */
struct ofr_placement ofr_place_region(const struct offramp_region *region,
                                      const struct offramp_directive *directive,
                                      const void *record);

/* team.c: how many of the host's THREADS to use for work that would take one of them TIME
   nanoseconds, or far more if IS_GUESS. */
struct ofr_placement ofr_choose_team(int threads, double time, bool is_guess);

#endif
