/* A band whose iterations all run one inner loop over the same range.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/schedule/sweep.h"

/* The place in BODY of its only loop, or BODY's length. */
static size_t only_loop(ir_list body) {
  size_t found = body.count;
  unsigned loops = 0;
  IR_EACH (stmt, ir_flatten(body)) {
    loops += ir_is_loop(stmt);
    if (stmt->kind == IR_ALLOC || stmt->kind == IR_CALL || stmt->kind == IR_TRAP ||
        (ir_is_jump(stmt) && ir_is_loop(stmt->target)))
      return body.count;
  }
  for (size_t at = 0; at < body.count; at++)
    if (body.items[at]->kind == IR_FOR)
      found = at;
  return loops == 1 ? found : body.count;
}

static void find_what_is_held(struct sweep *sweep, struct ir_function *function) {
  struct ir_set computed = ir_assigned(sweep->axis.loop->body);
  IR_EACH (stmt, sweep->before)
    if (stmt->kind == IR_ASSIGN && stmt->dest->definition &&
        !ir_expr_reads(stmt->value, computed) && !ir_expr_may_trap(stmt->value))
      IR_PUSH(sweep->positional, stmt);
    else
      ir_set_merge(&computed, ir_assigned(ir_list_of(stmt)));
  struct ir_set later = ir_live_before(sweep->after, (struct ir_set){0});
  ir_set_merge(&later, ir_live_before(ir_list_of(sweep->axis.loop), later));
  IR_EACH (var, ir_set_members(computed, function))
    if (ir_set_has(later, var))
      IR_PUSH(sweep->held, var);
}

struct sweep *sweep_of(const struct driver *driver, const struct band *band) {
  size_t at = only_loop(band->body);
  if (at == band->body.count)
    return NULL;
  struct ir_stmt *loop = band->body.items[at];
  struct sweep *sweep = IR_NEW(struct sweep);
  *sweep = (struct sweep){band, .before = ir_slice(band->body, 0, at),
                          .after = ir_slice(band->body, at + 1, band->body.count)};
  struct ir_set early = ir_assigned(ir_slice(band->body, 0, at + 1));
  IR_EACH (reduction, band->reductions)
    if (ir_set_has(early, reduction->var))
      return NULL;
  if (!axis_of(&sweep->axis, band->scope, loop))
    return NULL;

  find_what_is_held(sweep, driver->entry.region->function);
  return sweep;
}

struct ir_renaming resume_iteration(struct ir_builder *b, const struct sweep *sweep,
                                    struct point point) {
  struct ir_renaming renaming = {0};
  enter_iteration(b, sweep->band, point, &renaming);
  ir_append(b, ir_copy_list(&renaming, sweep->positional));
  return renaming;
}

struct ir_renaming start_iteration(struct ir_builder *b, const struct sweep *sweep,
                                   struct point point) {
  struct ir_renaming renaming = {0};
  enter_iteration(b, sweep->band, point, &renaming);
  IR_EACH (var, sweep->held)
    if (!var->definition || ir_encloses(sweep->axis.loop, var->definition))
      ir_emit_assign(b, ir_renamed(&renaming, var), ir_zero(var->type));
  ir_append(b, ir_copy_list(&renaming, sweep->before));
  return renaming;
}
