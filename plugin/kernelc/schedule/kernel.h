/* Making kernels and launching them.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_SCHEDULE_KERNEL_H
#define OFFRAMP_SCHEDULE_KERNEL_H

#include "kernelc/schedule/driver.h"
#include "kernelc/schedule/partial.h"

struct shape {
  struct ir_expr *groups, *lanes, *scratchpad; /* i64, for the driver */
  unsigned max_lanes;
  bool exact_lanes; /* these two are ir_function's */
  unsigned resident_groups;
};

/* The lanes that a kernel's code can count on having, as an i64. */
struct ir_expr *lanes_in_kernel(const struct target *target, struct shape shape);

/* Runs the prologue and then STEPS in one lane. */
void launch_serial(struct launch *launch, ir_list steps);

/* Runs the prologue and WORK in every lane, completes the reductions, and runs the epilogue.  The
   lanes of a group each hold a part of PARTIALS if PER_LANE, and otherwise the same. */
void launch_parallel(struct launch *launch, struct shape shape, ir_list work, partial_list partials,
                     bool per_lane);

#endif
