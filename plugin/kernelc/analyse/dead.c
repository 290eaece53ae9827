/* Removes statements whose results nothing needs.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/analyse/normalise.h"

/* Marks what the statements with effects need, and so finds cycles that feed only themselves. */
struct marking {
  ir_list *assignments; /* by id */
  struct ir_set needed;
  bool *doomed; /* by order */
  ir_list pending;
};

static bool only_assigns(const struct ir_stmt *stmt) {
  return stmt->kind == IR_ASSIGN || stmt->kind == IR_ALLOC ||
         (stmt->kind == IR_LOAD && !stmt->load.is_volatile);
}

static void need_statement(struct marking *m, struct ir_stmt *stmt) {
  for (; stmt && m->doomed[stmt->order]; stmt = stmt->parent) {
    m->doomed[stmt->order] = false;
    IR_PUSH(m->pending, stmt);
  }
}

static void need_value(struct marking *m, const struct ir_expr *expr) {
  if (expr->kind == IR_VAR && !ir_set_has(m->needed, expr->var)) {
    ir_set_add(&m->needed, expr->var);
    IR_EACH (assignment, m->assignments[expr->var->id])
      need_statement(m, assignment);
  }
  for (unsigned i = 0; i < ir_argument_count(expr); i++)
    need_value(m, expr->apply.args[i]);
}

static bool has_effect(const struct ir_stmt *stmt) {
  return !only_assigns(stmt) && stmt->kind != IR_IF && stmt->kind != IR_FOR &&
         stmt->kind != IR_BLOCK;
}

static bool remove_unneeded(struct ir_function *function, ir_list all) {
  struct marking m = {.assignments = ir_alloc(function->vars.count * sizeof(ir_list)),
                      .doomed = ir_alloc(all.count)};
  IR_EACH (stmt, all) {
    m.doomed[stmt->order] = true;
    if (stmt->dest)
      IR_PUSH(m.assignments[stmt->dest->id], stmt);
  }
  IR_EACH (stmt, all)
    if (has_effect(stmt))
      need_statement(&m, stmt);
  size_t kept = 0;
  for (; kept < m.pending.count; kept++)
    IR_EACH (slot, all_expressions(m.pending.items[kept]))
      need_value(&m, *slot);
  remove_statements(&function->body, m.doomed);
  return kept < all.count;
}

/* Finds assignments that another overwrites before any read. */
struct overwriting {
  bool *doomed;
  bool found;
};

static void note_if_overwritten(void *data, struct ir_stmt *stmt, struct ir_set live_after) {
  struct overwriting *o = data;
  if (!stmt->dest)
    return;
  bool is_dead = !ir_set_has(live_after, stmt->dest);
  if (is_dead && (stmt->kind == IR_CALL || stmt->kind == IR_ATOMIC))
    stmt->dest = NULL;
  is_dead |= stmt->kind == IR_ASSIGN && ir_is_var(stmt->value, stmt->dest);
  if (is_dead && only_assigns(stmt))
    o->found = o->doomed[stmt->order] = true;
}

static void drop_idle_reductions(struct ir_stmt *loop) {
  ir_reductions kept = {0};
  struct ir_set assigned = ir_assigned(loop->body);
  IR_EACH (reduction, loop->loop.facts.reductions)
    if (ir_set_has(assigned, reduction->var))
      IR_PUSH(kept, reduction);
  loop->loop.facts.reductions = kept;
}

bool remove_dead_code(struct ir_function *function) {
  ir_index(function);
  ir_list all = ir_flatten(function->body);
  bool changed = remove_unneeded(function, all);
  struct overwriting o = {.doomed = ir_alloc(all.count)};
  ir_visit_live(function, note_if_overwritten, &o);
  remove_statements(&function->body, o.doomed);
  IR_EACH (stmt, all)
    if (ir_is_loop(stmt) && stmt->loop.facts.reductions.count)
      drop_idle_reductions(stmt);
  return changed || o.found;
}
