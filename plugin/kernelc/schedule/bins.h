/* Private copies of the arrays that a nest only updates with atomics.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_SCHEDULE_BINS_H
#define OFFRAMP_SCHEDULE_BINS_H

#include "kernelc/schedule/driver.h"

struct bins {
  struct ir_expr *bytes; /* that each owner needs; zero when the driver finds it does not pay */
  struct ir_expr *count; /* of elements in them */
  struct ir_var *memory; /* to be set to the owner's before `clear` */
  ir_list clear, flush;  /* before and after the nest; a group must meet after one, before other */
};

/* Sends the nest's updates to an owner's copy whenever the data is at most BUDGET bytes and there
   are UPDATES enough.  An owner is a group of lanes, or a thread.  Null if the nest has none. */
struct bins *privatise_atomics(struct launch *launch, struct ir_expr *budget,
                               struct ir_expr *updates);

/* Whether privatise_atomics would find any. */
bool has_bins(const struct launch *launch);

#endif
