/* Moving a serial loop inside the independent loops that it holds.
   SPDX-License-Identifier: GPL-3.0-or-later

   With the parallel loops outermost, one launch does the work of many, and a sum that was kept in
   memory can live in a register.  Host schedules turn the order back where that suits them. */
#include "kernelc/analyse/interchange.h"
#include "kernelc/analyse/dependence.h"

bool may_sink(struct ir_stmt *loop) {
  struct ir_stmt *inner = loop->kind == IR_FOR ? ir_last(loop->body) : NULL;
  if (!inner || inner->kind != IR_FOR || loop->loop.facts.promise == IR_LOOP_INDEPENDENT ||
      inner->loop.facts.promise == IR_LOOP_SEQ || inner->loop.facts.reductions.count ||
      loop->loop.facts.reductions.count || is_short_loop(inner))
    return false;
  IR_EACH (stmt, ir_flatten(loop->body))
    if ((ir_is_jump(stmt) && ir_encloses(stmt->target, inner)) ||
        (!ir_encloses(inner, stmt) && stmt->kind != IR_ASSIGN && stmt->kind != IR_LOAD &&
         stmt->kind != IR_IF))
      return false;
  struct ir_set assigned = ir_assigned(ir_list_of(loop));
  return !ir_expr_reads(inner->loop.lower, assigned) &&
         !ir_expr_reads(inner->loop.upper, assigned) && certain_conflict(loop).write;
}

static bool keeps_scalars(struct ir_function *function, struct ir_stmt *loop) {
  struct ir_set outside = ir_live_before(loop->body, (struct ir_set){0});
  ir_set_merge(&outside, ir_live_after(function, loop));

  ir_list inner_body = ir_last(loop->body)->body;
  return ir_set_meets(ir_assigned(loop->body), outside) ||
         ir_set_meets(ir_assigned(inner_body), ir_live_before(inner_body, (struct ir_set){0}));
}

static void swap_headers(struct ir_stmt *a, struct ir_stmt *b) {
  struct ir_stmt saved = *a;
  a->at = b->at;
  a->dest = b->dest;
  a->loop = b->loop;
  b->at = saved.at;
  b->dest = saved.dest;
  b->loop = saved.loop;
}

/* The exchange is made first, since the question is about the new outer loop. */
static void try_to_sink(struct guard *guard, struct ir_stmt *loop) {
  struct ir_stmt *inner = ir_last(loop->body);
  ir_list outer_body = loop->body;
  ir_list inner_body = inner->body;
  inner->body = ir_slice(outer_body, 0, outer_body.count - 1);
  ir_append(&(struct ir_builder){.list = &inner->body}, inner_body);
  loop->body = ir_list_of(inner);
  swap_headers(loop, inner);
  guard_refresh(guard);
  if (!possible_conflict(guard, loop, accesses_in(loop->body)).write)
    return;
  swap_headers(loop, inner);
  loop->body = outer_body;
  inner->body = inner_body;
  guard_refresh(guard);
}

void sink_serial_loops(struct guard *guard) {
  IR_EACH (loop, ir_flatten(ir_list_of(guard->scope->stmt)))
    if (may_sink(loop) && !keeps_scalars(guard->region->function, loop))
      try_to_sink(guard, loop);
}
