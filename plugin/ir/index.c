/* What ir_index records, and the questions on a statement's place that rest on it.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "ir/focus.h"
#include "ir/walk.h"

/* Adds STEP, which is 1 or -1, to the counts.  FOCUS, if not null, remembers the earlier ones. */
struct counter {
  int step;
  struct ir_focus *focus;
};

static struct ir_var *touch(struct counter counter, struct ir_var *var) {
  if (counter.focus)
    IR_PUSH(counter.focus->outside, *var);
  return var;
}

static void count_reads(struct counter counter, const struct ir_expr *expr) {
  if (!expr)
    return;
  if (expr->kind == IR_VAR)
    touch(counter, expr->var)->reads += counter.step;
  for (unsigned i = 0; i < ir_argument_count(expr); i++)
    count_reads(counter, expr->apply.args[i]);
}

static void count_all_reads(struct counter counter, struct ir_stmt *stmt) {
  struct ir_expr **slot;
  for (size_t i = 0; (slot = ir_operand(stmt, i)); i++)
    count_reads(counter, *slot);
  if (ir_is_loop(stmt))
    IR_EACH (reduction, stmt->loop.facts.reductions) {
      touch(counter, reduction->var)->reads += counter.step;
      count_reads(counter, reduction->count);
    }
}

static void index_list(struct counter counter, ir_list list, struct ir_stmt *parent,
                       unsigned *order) {
  IR_EACH (stmt, list) {
    stmt->parent = parent;
    stmt->order = (*order)++;
    if (stmt->dest)
      stmt->dest->definition = ++touch(counter, stmt->dest)->assignments == 1 ? stmt : NULL;
    count_all_reads(counter, stmt);
    index_list(counter, stmt->body, stmt, order);
    index_list(counter, stmt->orelse, stmt, order);
  }
}

static void index_focus(struct ir_function *function, struct ir_focus *focus) {
  while (focus->outside.count) {
    const struct ir_var *saved = &focus->outside.items[--focus->outside.count];
    struct ir_var *var = function->vars.items[saved->id];
    var->definition = saved->definition;
    var->assignments = saved->assignments;
    var->reads = saved->reads;
  }
  unsigned order = focus->order;
  index_list((struct counter){1, focus}, focus->part, focus->parent, &order);
}

void ir_index(struct ir_function *function) {
  if (function->focus) {
    index_focus(function, function->focus);
    return;
  }
  IR_EACH (var, function->vars) {
    var->definition = NULL;
    var->assignments = var->reads = 0;
  }
  IR_EACH (param, function->params)
    param->assignments = 1;
  unsigned order = 0;
  index_list((struct counter){1, NULL}, function->body, NULL, &order);
}

void ir_uncount(ir_list list) {
  ir_list statements = ir_flatten(list);
  IR_EACH (stmt, statements) {
    if (stmt->dest) {
      stmt->dest->assignments--;
      stmt->dest->definition = NULL;
    }
    count_all_reads((struct counter){-1, NULL}, stmt);
  }
  /* One assignment with no definition would pass for a parameter that never changes. */
  IR_EACH (stmt, statements)
    if (stmt->dest && stmt->dest->assignments == 1)
      stmt->dest->assignments++;
}

bool ir_encloses(const struct ir_stmt *outer, const struct ir_stmt *inner) {
  while (inner && inner != outer)
    inner = inner->parent;
  return inner != NULL;
}

struct ir_stmt *ir_enclosing_loop(const struct ir_stmt *stmt) {
  struct ir_stmt *outer = stmt->parent;
  while (outer && !ir_is_loop(outer))
    outer = outer->parent;
  return outer;
}

struct ir_stmt *ir_outermost(const struct ir_stmt *stmt) {
  return stmt->parent ? ir_outermost(stmt->parent) : (struct ir_stmt *)stmt;
}

bool ir_is_in_else(const struct ir_stmt *branch, const struct ir_stmt *inside) {
  return branch->orelse.count && inside->order >= branch->orelse.items[0]->order;
}

bool ir_dominates(const struct ir_stmt *first, const struct ir_stmt *second) {
  const struct ir_stmt *parent = first->parent;
  if (first->order >= second->order)
    return false;
  return !parent || (ir_encloses(parent, second) &&
                     ir_is_in_else(parent, first) == ir_is_in_else(parent, second));
}

bool ir_is_defined_by(const struct ir_var *var, enum ir_stmt_kind kind) {
  return var && var->definition && var->definition->kind == kind;
}
