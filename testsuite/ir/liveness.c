/* Live variables agree with a search of every path, and deep nests are no trouble.
   SPDX-License-Identifier: GPL-3.0-or-later */
/* { dg-do unit } */
#include "support/random-ir.h"

/* Whether some path from a point reads VAR before it assigns it. */
struct search {
  struct ir_function *function;
  struct ir_var *var;
  struct ir_set wanted;
  bool live_at_end;
  bool *passed_head; /* by `order` */
  bool *passed_start;
};

static bool from_start(struct search *s, struct ir_stmt *stmt);
static bool from_end(struct search *s, struct ir_stmt *stmt);
static bool from_head(struct search *s, struct ir_stmt *loop);

static bool from_end_of_body(struct search *s, struct ir_stmt *owner) {
  return !owner ? s->live_at_end : ir_is_loop(owner) ? from_head(s, owner) : from_end(s, owner);
}

static bool from_list(struct search *s, struct ir_stmt *owner, ir_list list, size_t at) {
  return at < list.count ? from_start(s, list.items[at]) : from_end_of_body(s, owner);
}

static bool from_head(struct search *s, struct ir_stmt *loop) {
  if (s->passed_head[loop->order])
    return false;
  s->passed_head[loop->order] = true;
  if (loop->kind == IR_FOR &&
      (loop->dest == s->var || ir_expr_reads(loop->loop.upper, s->wanted) || from_end(s, loop)))
    return true;
  return from_list(s, loop, loop->body, 0);
}

static bool from_end(struct search *s, struct ir_stmt *stmt) {
  struct ir_stmt *owner = stmt->parent;
  ir_list lists[] = {owner ? owner->body : s->function->body, owner ? owner->orelse : (ir_list){0}};
  for (int side = 0; side < 2; side++)
    for (size_t i = 0; i < lists[side].count; i++)
      if (lists[side].items[i] == stmt)
        return from_list(s, owner, lists[side], i + 1);
  abort();
}

static bool reads(struct search *s, struct ir_stmt *stmt) {
  IR_EACH (slot, ir_operands(stmt))
    if (ir_expr_reads(*slot, s->wanted))
      return true;
  if (!ir_is_loop(stmt))
    return false;
  IR_EACH (reduction, stmt->loop.facts.reductions)
    if (ir_expr_reads(reduction->count, s->wanted))
      return true;
  return false;
}

static bool from_start(struct search *s, struct ir_stmt *stmt) {
  if (s->passed_start[stmt->order])
    return false;
  s->passed_start[stmt->order] = true;
  if (reads(s, stmt))
    return true;
  if (stmt->dest == s->var || stmt->kind == IR_TRAP)
    return false;
  if (stmt->kind == IR_RETURN)
    return s->live_at_end;
  if (ir_is_jump(stmt))
    return stmt->kind == IR_BREAK ? from_end(s, stmt->target) : from_head(s, stmt->target);
  if (ir_is_loop(stmt))
    return from_head(s, stmt);
  return from_list(s, stmt, stmt->body, 0) ||
         (stmt->kind == IR_IF && from_list(s, stmt, stmt->orelse, 0));
}

static struct search new_search(struct ir_function *function, size_t statements, struct ir_var *var,
                                bool live_at_end) {
  struct search s = {function, var, {0}, live_at_end, ir_alloc(statements), ir_alloc(statements)};
  ir_set_add(&s.wanted, var);
  return s;
}

static void check_function(struct ir_function *function) {
  ir_index(function);
  ir_list all = ir_flatten(function->body);
  struct ir_set at_end = {0};
  IR_EACH (var, function->params)
    ir_set_add(&at_end, var);
  struct ir_set before = ir_live_before(function->body, at_end);
  IR_EACH (var, function->vars) {
    struct search s = new_search(function, all.count, var, ir_set_has(at_end, var));
    CHECK(ir_set_has(before, var) == from_list(&s, NULL, function->body, 0));
  }
  IR_EACH (stmt, all) {
    if (ir_is_jump(stmt) || stmt->kind == IR_RETURN || stmt->kind == IR_TRAP)
      continue;
    struct ir_set after = ir_live_after(function, stmt);
    IR_EACH (var, function->vars) {
      struct search s = new_search(function, all.count, var, false);
      CHECK(ir_set_has(after, var) == from_end(&s, stmt));
    }
  }
}

/* The outermost body reads what the innermost assigns.  Iterating to a fixed point at each level
   would never finish. */
static void check_deep_nest(struct ir_unit *unit) {
  struct ir_function *function =
      ir_add_function(unit, "deep", IR_FUNCTION_HOST, (struct ir_location){0});
  struct ir_builder b = {.unit = unit, .function = function, .list = &function->body};
  struct ir_var *carried = ir_new_var(function, IR_I32, NULL);
  struct ir_expr *n = ir_ref(ir_new_param(function, IR_I32, NULL));
  for (int depth = 0; depth < 200; depth++) {
    b.list = &ir_emit_for(&b, NULL, ir_zero(IR_I32), n, NULL)->body;
    if (depth == 0)
      ir_let(&b, NULL, ir_ref(carried));
  }
  CHECK(ir_set_has(ir_live_after(function, ir_emit_assign(&b, carried, n)), carried));
  CHECK(ir_set_members(ir_live_before(function->body, (struct ir_set){0}), function).count == 2);
}

int main(void) {
  struct ir_unit *unit = IR_NEW(struct ir_unit);
  for (int round = 0; round < 200; round++)
    check_function(add_random_function(unit));
  check_deep_nest(unit);
}
