/* Finding a place for the arrays that a region declares.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_SCHEDULE_ALLOCATE_H
#define OFFRAMP_SCHEDULE_ALLOCATE_H

#include "kernelc/schedule/driver.h"

/* Who runs the code: OWN is one of OWNERS, each with LANES lanes; the driver knows the counts. */
struct owners {
  struct ir_expr *own, *owners, *lanes;
};

/* Puts each array of BODY in private memory, in scratchpad if it is a group's, or else in its
   owner's slice of a buffer.  Returns a number of owners, up to that given, whose slices fit. */
struct ir_expr *place_allocations(struct launch *launch, ir_list body, struct owners owners);

/* Emits into the driver an ALLOC that is made once for the whole device. */
void allocate_in_driver(struct launch *launch, struct ir_stmt *allocation);

#endif
