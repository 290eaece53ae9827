/* The rewrites that a program's hints ask for.  Each is made only where it should pay.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_SCHEDULE_HINTS_H
#define OFFRAMP_SCHEDULE_HINTS_H

#include "kernelc/analyse/guard.h"
#include "kernelc/schedule/kernel.h"

/* The argument of REGION that HINT names, or null. */
const struct ir_argument *hinted_argument(const struct ir_region *region,
                                          const struct ir_hint *hint);
/* Records for the report what one nest made of HINT.  PLACE is null if it was not followed. */
void note_outcome(const struct driver *driver, struct ir_hint *hint, const char *place,
                  const char *reason);

/* The test that GUARD's nest changes nothing that LOAD reads, or null.  It needs the guard's
   preparation. */
struct ir_expr *unchanged_if(struct guard *guard, const struct access *load);
/* Splits off from LAUNCH a *VARIANT whose groups first copy whole arrays to scratchpad, and adapts
 *SHAPE and *WORK to it.  False if there is none. */
bool stage_whole_arrays(struct launch *launch, struct launch *variant, struct shape *shape,
                        ir_list *work);

/* Gives the nest at AT in LIST a version that reads transposed copies of the arrays that it would
   walk against their layout.  Returns whether it did. */
bool transpose_arrays(struct driver *driver, ir_list *list, size_t at);

#endif
