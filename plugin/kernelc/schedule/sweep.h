/* A band whose iterations all run one inner loop over the same range, so that several of them can
   go through it in step.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_SCHEDULE_SWEEP_H
#define OFFRAMP_SCHEDULE_SWEEP_H

#include "kernelc/schedule/band.h"

struct sweep {
  const struct band *band;
  struct axis axis; /* the inner loop */
  ir_list before, after;
  ir_list positional; /* of `before`: what follows from the counters, and is cheap to redo */
  ir_vars held;       /* what else an iteration has to keep through the inner loop */
};

struct sweep *sweep_of(const struct driver *driver, const struct band *band);

/* Runs the iteration at POINT up to the inner loop. */
struct ir_renaming start_iteration(struct ir_builder *b, const struct sweep *sweep,
                                   struct point point);
/* Takes up the iteration at POINT later on.  Its `held` variables are then new, and unset. */
struct ir_renaming resume_iteration(struct ir_builder *b, const struct sweep *sweep,
                                    struct point point);

#endif
