/* Choosing how a nest goes to groups and lanes, from its strides and its sizes.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/schedule/gpu.h"
#include "kernelc/schedule/bins.h"
#include "kernelc/schedule/work.h"

enum {
  MOST_GROUPS = 1 << 24,
  REDUCING_GROUPS_PER_UNIT = 32,
  /* With fewer inner iterations, most of a group's lanes would idle. */
  NARROWEST_SHARED_LOOP = 12,
  /* An access that one lane makes for a whole warp. */
  LONE_ACCESS = 16,
};

struct ir_expr *lanes_up_to(struct launch *launch, struct ir_expr *wanted) {
  if (!launch->driver->target->lanes_are_exact)
    wanted = least(wanted, device_fact(launch, OFFRAMP_FACT_MAX_LANES));
  return ir_let(&launch->host, "lanes", wanted);
}

struct ir_expr *groups_up_to(struct launch *launch, const struct band *band,
                             struct ir_expr *wanted) {
  if (!band->reductions.count)
    return count_up_to(wanted, number(MOST_GROUPS));
  return count_up_to(
      wanted, times(device_fact(launch, OFFRAMP_FACT_UNITS), number(REDUCING_GROUPS_PER_UNIT)));
}

/* The memory traffic of one iteration of BAND if a group's lanes shared LOOPS. */
static double cost_in_groups(const struct driver *driver, const struct band *band, ir_list loops) {
  double cost = 0;
  IR_EACH (access, accesses_in(band->body)) {
    double each = LONE_ACCESS;
    IR_EACH (loop, loops)
      if (ir_encloses(loop, access->stmt)) {
        const struct band *inner = band_of(driver, loop);
        const struct ir_stmt *lane_loop = inner->axes[inner->rank - 1].loop;
        each =
            ir_encloses(lane_loop, access->stmt) ? access_cost(inner->scope, access, lane_loop) : 0;
      }
    const struct ir_stmt *owner = access->stmt;
    while (owner->parent->kind != IR_FOR || !ir_encloses(owner->parent, band->body.items[0]))
      owner = owner->parent;
    cost += each * relative_frequency(access->stmt, owner->parent);
  }
  return cost;
}

static struct ir_expr *widest_of(struct launch *launch, const struct band *band, ir_list loops) {
  struct ir_expr *widest = number(0);
  IR_EACH (loop, loops) {
    const struct band *inner = band_of(launch->driver, loop);
    struct ir_expr *width = number(1);
    for (unsigned a = 0; a < inner->rank; a++)
      width = times(width, typical_trips(band->scope, inner->axes[a].loop));
    widest = greatest(widest, width);
  }
  return guess_count(launch, widest);
}

/* Groups win if they make the accesses contiguous, or if the band alone cannot fill the device. */
static struct ir_expr *prefers_groups(struct launch *launch, const struct band *band, ir_list loops,
                                      struct ir_expr *width) {
  struct ir_expr *wide_enough = at_least(width, number(NARROWEST_SHARED_LOOP));
  if (ir_is_int(wide_enough, 0) ||
      cost_in_groups(launch->driver, band, loops) < band->axes[band->rank - 1].cost)
    return wide_enough;
  struct ir_expr *few = times(device_fact(launch, OFFRAMP_FACT_UNITS), number(32));
  return also(wide_enough, below(guess_count(launch, band_size(band)), few));
}

void launch_nest(struct launch *launch) {
  const struct band *band = band_of(launch->driver, launch->nest);
  ir_list loops = is_enabled(launch->driver, REWRITE_INNER_LANES) && !has_bins(launch)
                      ? shareable_loops(band)
                      : (ir_list){0};
  struct ir_expr *width = widest_of(launch, band, loops);
  struct ir_expr *in_groups = prefers_groups(launch, band, loops, width);
  struct ir_stmt *choice = ir_emit_if(&launch->host, in_groups);
  if (!ir_is_int(in_groups, 0)) {
    struct launch variant = launch_within(launch, &choice->body);
    map_to_groups(&variant, band, loops, width);
  }
  if (!ir_is_int(in_groups, 1)) {
    struct launch variant = launch_within(launch, &choice->orelse);
    map_to_lanes(&variant, band);
  }
}
