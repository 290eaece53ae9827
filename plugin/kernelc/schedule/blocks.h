/* A band cut into blocks along two of its axes.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_SCHEDULE_BLOCKS_H
#define OFFRAMP_SCHEDULE_BLOCKS_H

#include "kernelc/schedule/band.h"

struct blocking {
  unsigned axes[2];
  struct ir_expr *widths[2]; /* i64 */
};

struct ir_expr *block_count(const struct band *band, const struct blocking *blocking);

/* Returns a builder for a loop over the blocks from FIRST to END, or to the last if END is null.
   There *CORNER is the block's first point, and INSIDE has, as i32, how much of each width exists.
 */
struct ir_builder each_block(struct ir_builder *b, const struct band *band,
                             const struct blocking *blocking, struct ir_expr *first,
                             struct ir_expr *end, struct ir_expr *step, struct point *corner,
                             struct ir_expr *inside[2]);

#endif
