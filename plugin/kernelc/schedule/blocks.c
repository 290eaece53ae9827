/* A band cut into blocks along two of its axes.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/schedule/blocks.h"
#include "kernelc/schedule/interleave.h"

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

static bool is_contiguous(const struct band *band, const struct access *access, unsigned axis) {
  double cost = access_cost(band->scope, access, band->axes[axis].loop);
  return cost > 0 && cost <= 2;
}

static bool stores_along(const struct band *band, unsigned axis) {
  bool stores = false;
  IR_EACH (access, accesses_in(band->body)) {
    if (access->writes && !is_contiguous(band, access, axis))
      return false;
    stores |= access->writes;
  }
  return stores;
}

static access_list crossing_loads(const struct band *band, ir_list early,
                                  const struct crossing *axes) {
  access_list loads = {0};
  IR_EACH (load, accesses_in(early))
    if (is_contiguous(band, load, axes->loaded_along) &&
        ir_type_bytes(load->stmt->dest->type) <= 8 && access_offset(band->scope, load) &&
        access_cost(band->scope, load, band->axes[axes->stored_along].loop) > 2)
      IR_PUSH(loads, load);
  return loads;
}

struct crossing *crossing_in(const struct driver *driver, const struct band *band) {
  if (!is_enabled(driver, REWRITE_STAGE) || band->rank < 2)
    return NULL;
  ir_list early = plan_interleaving(driver, band).loads;
  struct crossing *crossing = IR_NEW(struct crossing);
  for (crossing->stored_along = band->rank; crossing->stored_along--;) {
    if (!stores_along(band, crossing->stored_along))
      continue;
    for (crossing->loaded_along = band->rank; crossing->loaded_along--;) {
      crossing->loads = crossing_loads(band, early, crossing);
      if (crossing->loads.count)
        return crossing;
    }
  }
  return NULL;
}
