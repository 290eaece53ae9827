/* The blocks that a machine with scratchpads and no caches would move for a region's hints.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_SCHEDULE_TRANSFER_H
#define OFFRAMP_SCHEDULE_TRANSFER_H

#include "kernelc/analyse/access.h"

/* The part of an array that one tile reaches. */
struct block {
  const char *shape;           /* such as "1024 x 8"; null if the subscripts do not say */
  const struct poly *elements; /* a polynomial of names */
  ir_list tiled;               /* the loops whose tiles it grows with */
};

struct block block_of(const struct ir_unit *unit, const struct ir_region *region,
                      const struct ir_argument *argument, int64_t element_bytes);
/* The hint of that KIND about LOOP and, unless that is null, about the variable NAME; or null. */
const struct ir_hint *hint_for_loop(const struct ir_region *region, enum ir_hint_kind kind,
                                    const struct ir_stmt *loop, const char *name);
/* The outermost loop around STMT, or STMT itself, that has a directive; or null. */
struct ir_stmt *spread_loop(struct ir_stmt *stmt);

#endif
