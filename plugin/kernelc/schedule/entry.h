/* Host functions that the runtime calls with a run and a region's record.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_SCHEDULE_ENTRY_H
#define OFFRAMP_SCHEDULE_ENTRY_H

#include "ir/build.h"

struct entry {
  struct ir_unit *unit;
  /* An indexed copy of the region.  Its function is the host function being made: the body starts
     as the region's and may be rewritten at will. */
  struct ir_region *region;
  struct ir_expr *run;
};

struct entry entry_open(struct ir_unit *unit, const struct ir_region *region, const char *role);

/* Makes BODY the function's.  The loads that are left in it after dead code is dropped become
   calls of the runtime's READER, or of offramp_peek if they are marked read-only; they stay loads
   if READER is null.  Returns whether READER is called. */
bool entry_close(struct entry *entry, ir_list body, const char *reader);

/* The value of region->slice[END] in a run that is not a slice. */
struct ir_expr *slice_limit(const struct ir_region *region, int end);

/* VALUE as it is in a run that is not a slice, so that constant bounds can still fold. */
struct ir_expr *when_whole(const struct ir_region *region, struct ir_expr *value);

/* The driver's test that all mapped data is there: a slice may have only its own part. */
struct ir_expr *is_no_slice(const struct ir_region *region);

#endif
