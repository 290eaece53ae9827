/* A band cut into blocks along two of its axes.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/schedule/blocks.h"

static void count_blocks(const struct band *band, const struct blocking *blocking,
                         struct ir_expr **sizes) {
  for (unsigned a = 0; a < band->rank; a++)
    sizes[a] = band->axes[a].trips;
  for (int d = 0; d < 2; d++)
    sizes[blocking->axes[d]] = ir_ceil_div(sizes[blocking->axes[d]], blocking->widths[d]);
}

struct ir_expr *block_count(const struct band *band, const struct blocking *blocking) {
  struct ir_expr *sizes[MAX_BAND];
  count_blocks(band, blocking, sizes);
  struct ir_expr *count = number(1);
  for (unsigned a = 0; a < band->rank; a++)
    count = times(count, sizes[a]);
  return count;
}

struct ir_builder each_block(struct ir_builder *b, const struct band *band,
                             const struct blocking *blocking, struct ir_expr *first,
                             struct ir_expr *end, struct ir_expr *step, struct point *corner,
                             struct ir_expr *inside[2]) {
  struct ir_stmt *loop =
      ir_emit_for(b, "block", first, end ? end : block_count(band, blocking), step);
  loop->loop.facts.unroll = 1;
  struct ir_builder body = ir_inside(b, &loop->body);
  struct ir_expr *sizes[MAX_BAND];
  count_blocks(band, blocking, sizes);
  *corner = point_at(&body, band->rank, sizes, ir_ref(loop->dest));
  for (int d = 0; d < 2; d++) {
    unsigned axis = blocking->axes[d];
    corner->along[axis] = ir_let(&body, "corner", times(corner->along[axis], blocking->widths[d]));
    struct ir_expr *left = minus(band->axes[axis].trips, corner->along[axis]);
    inside[d] = ir_let(&body, "inside", ir_convert(IR_I32, least(left, blocking->widths[d])));
  }
  return body;
}
