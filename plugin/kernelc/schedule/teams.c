/* A few lanes for each iteration of a band, for inner loops too short to occupy a group.
   SPDX-License-Identifier: GPL-3.0-or-later

   The teams of one group go different ways, so none may wait for another inside its iteration.
   That allows one shared loop, with only reads before it and one lane's work after it. */
#include "kernelc/analyse/scalars.h"
#include "kernelc/schedule/combine.h"
#include "kernelc/schedule/flat.h"
#include "kernelc/schedule/gpu.h"
#include "kernelc/schedule/remarks.h"
#include "kernelc/schedule/trace.h"

enum { LARGEST_TEAM = 32, ITERATIONS_PER_MEMBER = 4 };

static size_t place_of(const struct band *band, const struct ir_stmt *loop) {
  size_t at = 0;
  while (at < band->body.count && band->body.items[at] != loop)
    at++;
  return at;
}

static bool may_meet(const struct driver *driver, ir_list first, ir_list second) {
  IR_EACH (a, accesses_in(first))
    IR_EACH (b, accesses_in(second))
      if ((a->writes || b->writes) && !(a->memory && a->memory->read_only) &&
          may_alias(driver->entry.region, a, b))
        return true;
  return false;
}

bool suits_teams(const struct driver *driver, const struct band *band, ir_list loops) {
  size_t at = loops.count == 1 ? place_of(band, loops.items[0]) : band->body.count;
  if (at == band->body.count || !is_enabled(driver, REWRITE_TEAMS))
    return false;
  ir_list before = ir_slice(band->body, 0, at);
  IR_EACH (stmt, ir_flatten(before))
    if (ir_writes_memory(stmt) || stmt->kind == IR_ALLOC || stmt->kind == IR_ATOMIC ||
        (stmt->dest && reduction_of(band->root, stmt->dest)))
      return false;
  /* Combining a reduction is the one point at which a team's members meet. */
  ir_list after = ir_slice(band->body, at + 1, band->body.count);
  bool writes = false;
  IR_EACH (access, accesses_in(loops))
    writes |= access->writes;
  if (may_meet(driver, before, loops) || (writes && may_meet(driver, loops, after)))
    return false;
  IR_EACH (reduction, loops.items[0]->loop.facts.reductions)
    if (!reduction_of(band->root, reduction->var))
      return true;
  return !may_meet(driver, ir_slice(band->body, 0, at + 1), after);
}

/* What the band itself reduces needs no combining here: each lane keeps its own part. */
static partial_list team_partials(struct ir_function *function, const struct band *band,
                                  const struct band *inner) {
  ir_reductions own = {0};
  IR_EACH (reduction, inner->reductions)
    if (!reduction_of(band->root, reduction->var))
      IR_PUSH(own, reduction);
  return partials_for(function, own);
}

static void emit_turn(struct ir_builder *b, const struct launch *launch, const struct band *band,
                      struct ir_stmt *loop, struct ir_expr *index, struct team team,
                      struct ir_expr *spacing) {
  const struct band *inner = band_of(launch->driver, loop);
  partial_list partials = team_partials(b->function, band, inner);
  size_t at = place_of(band, loop);
  struct ir_set own = ir_assigned(ir_slice(band->body, 0, at));
  for (unsigned a = 0; a < band->rank; a++)
    ir_set_add(&own, band->axes[a].loop->dest);
  IR_EACH (partial, partials)
    ir_set_add(&own, partial->original);
  IR_EACH (var, ir_set_members(own, b->function))
    ir_emit_assign(b, var, ir_zero(var->type));
  partials_clear(b, partials);

  struct ir_expr *exists = ir_let(b, "exists", below(index, band_size(band)));
  struct ir_builder member = when(b, exists);
  set_counters(&member, band, index);
  ir_append(&member, ir_duplicate(ir_slice(band->body, 0, at)));
  partials_save(&member, partials);
  partials_clear(&member, partials);
  struct interleaving plan = plan_interleaving(launch->driver, inner);
  emit_flat(&member, inner, partials, &plan, team);
  combine_team(b, launch->driver->target, partials, ir_convert(IR_I32, team.size),
               ir_convert(IR_I32, spacing));
  struct ir_builder leader = when(b, also(exists, ir_binary_int(IR_EQ, team.member, 0)));
  partials_finish(&leader, partials);
  ir_append(&leader, ir_duplicate(ir_slice(band->body, at + 1, band->body.count)));
}

/* The logarithm of a size that leaves each member a few iterations. */
static struct ir_expr *team_shift(struct launch *launch, struct ir_expr *width,
                                  struct ir_expr *most) {
  struct ir_expr *useful = least(quotient(width, number(ITERATIONS_PER_MEMBER)), most);
  useful = ir_let(&launch->host, "useful", useful);
  struct ir_expr *shift = small(0);
  for (int more = 1; 1 << more <= LARGEST_TEAM; more++)
    shift = ir_select(at_least(useful, number(1 << more)), small(more), shift);
  return ir_let(&launch->host, "shift", shift);
}

void map_to_teams(struct launch *launch, const struct band *band, struct ir_stmt *loop,
                  struct ir_expr *width, bool members_adjoin) {
  const struct target *target = launch->driver->target;
  explain_band(launch->driver, band, IR_GANG | IR_VECTOR, NULL);
  explain_loop(launch->driver, loop, IR_VECTOR);
  explain(launch->driver, loop, "Up to %d lanes share the loop of line %d, since %s is short",
          LARGEST_TEAM, loop->at.line, members_adjoin ? "it" : "the outer one");
  trace_rewrite(launch, REWRITE_TEAMS);
  struct shape shape = {.lanes = lanes_up_to(launch, number(target->lanes)),
                        .max_lanes = target->lanes};
  struct ir_expr *count = guess_count(launch, band_size(band));
  struct ir_expr *most = shape.lanes;
  if (!members_adjoin)
    most = least(most, quotient(resident_lanes(launch), greatest(count, number(1))));
  struct ir_expr *shift = team_shift(launch, width, most);
  struct ir_expr *size = ir_apply(IR_SHL, IR_I64, number(1), shift, NULL);
  shape.groups = groups_up_to(launch, band, ir_ceil_div(times(count, size), shape.lanes));

  ir_list work = {0};
  struct ir_builder b = ir_inside(&launch->host, &work);
  struct ir_expr *lane = wide(ir_position(IR_LANE));
  struct ir_expr *teams =
      ir_let(&b, "teams", ir_apply(IR_SHR, IR_I64, lanes_in_kernel(target, shape), shift, NULL));
  struct ir_stmt *turns = ir_emit_for(&b, "at", times(wide(ir_position(IR_GROUP)), teams),
                                      band_size(band), times(wide(ir_position(IR_GROUPS)), teams));
  turns->loop.facts.unroll = 1;
  struct ir_builder inside = ir_inside(&b, &turns->body);
  struct ir_expr *adjoining = members_adjoin ? size : teams;
  struct ir_expr *near = ir_binary(IR_AND, lane, minus(adjoining, number(1)));
  struct ir_expr *far = members_adjoin
                            ? ir_apply(IR_SHR, IR_I64, lane, shift, NULL)
                            : wide(quotient(ir_position(IR_LANE), ir_convert(IR_I32, teams)));
  emit_turn(&inside, launch, band, loop,
            ir_let(&inside, "at", plus(ir_ref(turns->dest), members_adjoin ? far : near)),
            (struct team){ir_let(&inside, "member", members_adjoin ? near : far), size, NULL},
            members_adjoin ? number(1) : teams);
  launch_parallel(launch, shape, work, partials_for(b.function, band->reductions), true);
}
