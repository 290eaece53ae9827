/* Walking and querying statements and expressions.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "ir/walk.h"
#include "ir/build.h"
#include "ir/focus.h"

#include <string.h>

static void flatten_into(ir_list *all, ir_list list) {
  IR_EACH (stmt, list) {
    IR_PUSH(*all, stmt);
    flatten_into(all, stmt->body);
    flatten_into(all, stmt->orelse);
  }
}

ir_list ir_flatten(ir_list list) {
  ir_list all = {0};
  flatten_into(&all, list);
  return all;
}

unsigned ir_depth(ir_list list) {
  unsigned deepest = 0;
  IR_EACH (stmt, list) {
    unsigned body = ir_depth(stmt->body), orelse = ir_depth(stmt->orelse);
    unsigned depth = 1 + (body > orelse ? body : orelse);
    deepest = depth > deepest ? depth : deepest;
  }
  return deepest;
}

struct ir_stmt *ir_last(ir_list list) {
  return list.count ? list.items[list.count - 1] : NULL;
}

bool ir_list_has(ir_list list, const struct ir_stmt *stmt) {
  IR_EACH (member, list)
    if (member == stmt)
      return true;
  return false;
}

ir_list ir_list_of(struct ir_stmt *stmt) {
  ir_list list = {0};
  IR_PUSH(list, stmt);
  return list;
}

ir_list ir_slice(ir_list list, size_t from, size_t to) {
  ir_list slice = {0};
  for (size_t i = from; i < to; i++)
    IR_PUSH(slice, list.items[i]);
  return slice;
}

bool ir_is_loop(const struct ir_stmt *stmt) {
  return stmt->kind == IR_FOR || stmt->kind == IR_LOOP;
}

bool ir_is_jump(const struct ir_stmt *stmt) {
  return stmt->kind == IR_BREAK || stmt->kind == IR_CONTINUE;
}

struct fixed_slots {
  struct ir_expr **items[3];
};

static struct fixed_slots fixed_slots_of(struct ir_stmt *s) {
  switch (s->kind) {
  case IR_ASSIGN:
  case IR_RETURN:
    return (struct fixed_slots){{&s->value}};
  case IR_IF:
    return (struct fixed_slots){{&s->condition}};
  case IR_LOAD:
    return (struct fixed_slots){{&s->load.address}};
  case IR_STORE:
    return (struct fixed_slots){{&s->store.to.address, &s->store.value}};
  case IR_COPY:
    return (struct fixed_slots){{&s->copy.to.address, &s->copy.from.address, &s->copy.bytes}};
  case IR_FILL:
    return (struct fixed_slots){{&s->fill.to.address, &s->fill.byte, &s->fill.bytes}};
  case IR_ATOMIC:
    return (struct fixed_slots){{&s->atomic.memory.address, &s->atomic.value, &s->atomic.expected}};
  case IR_ALLOC:
    return (struct fixed_slots){{&s->alloc.bytes}};
  case IR_FOR:
    return (struct fixed_slots){{&s->loop.lower, &s->loop.upper, &s->loop.step}};
  default:
    return (struct fixed_slots){{NULL}};
  }
}

/* Operand number N of STMT, or null past the last.  The queries below run often, and this way
   they allocate nothing. */
static struct ir_expr **operand(struct ir_stmt *stmt, size_t n) {
  if (stmt->kind == IR_CALL)
    return n < stmt->call.args.count ? &stmt->call.args.items[n] : NULL;
  struct fixed_slots slots = fixed_slots_of(stmt);
  for (size_t i = 0; i < 3 && slots.items[i]; i++)
    if (*slots.items[i] && n-- == 0)
      return slots.items[i];
  return NULL;
}

ir_slots ir_operands(struct ir_stmt *stmt) {
  ir_slots slots = {0};
  for (struct ir_expr **slot; (slot = operand(stmt, slots.count));)
    IR_PUSH(slots, slot);
  return slots;
}

static unsigned argument_count(const struct ir_expr *expr) {
  return expr->kind == IR_APPLY ? ir_op_operands(expr->apply.op) : 0;
}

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
  for (unsigned i = 0; i < argument_count(expr); i++)
    count_reads(counter, expr->apply.args[i]);
}

static void count_all_reads(struct counter counter, struct ir_stmt *stmt) {
  struct ir_expr **slot;
  for (size_t i = 0; (slot = operand(stmt, i)); i++)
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

void ir_add_expr_reads(struct ir_set *set, const struct ir_expr *expr) {
  if (!expr)
    return;
  if (expr->kind == IR_VAR)
    ir_set_add(set, expr->var);
  for (unsigned i = 0; i < argument_count(expr); i++)
    ir_add_expr_reads(set, expr->apply.args[i]);
}

void ir_add_operand_reads(struct ir_set *set, struct ir_stmt *stmt) {
  struct ir_expr **slot;
  for (size_t i = 0; (slot = operand(stmt, i)); i++)
    ir_add_expr_reads(set, *slot);
}

bool ir_expr_reads(const struct ir_expr *expr, struct ir_set set) {
  if (!expr)
    return false;
  for (unsigned i = 0; i < argument_count(expr); i++)
    if (ir_expr_reads(expr->apply.args[i], set))
      return true;
  return expr->kind == IR_VAR && ir_set_has(set, expr->var);
}

static void add_reads(struct ir_set *set, ir_list list) {
  IR_EACH (stmt, list) {
    ir_add_operand_reads(set, stmt);
    add_reads(set, stmt->body);
    add_reads(set, stmt->orelse);
  }
}

struct ir_set ir_reads(ir_list list) {
  struct ir_set set = {0};
  add_reads(&set, list);
  return set;
}

static void add_assigned(struct ir_set *set, ir_list list) {
  IR_EACH (stmt, list) {
    if (stmt->dest)
      ir_set_add(set, stmt->dest);
    add_assigned(set, stmt->body);
    add_assigned(set, stmt->orelse);
  }
}

struct ir_set ir_assigned(ir_list list) {
  struct ir_set set = {0};
  add_assigned(&set, list);
  return set;
}

uint64_t ir_double_bits(double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

/* The bits tell the two zeros apart, and one NaN from another. */
static bool same_real(long double a, long double b) {
  return ir_double_bits((double)a) == ir_double_bits((double)b) && !(a < b) && !(a > b);
}

bool ir_expr_equal(const struct ir_expr *a, const struct ir_expr *b) {
  if (a == b)
    return true;
  if (!a || !b || a->kind != b->kind || a->type != b->type)
    return false;
  switch (a->kind) {
  case IR_INT:
    return a->integer == b->integer;
  case IR_FLOAT:
    return same_real(a->real, b->real);
  case IR_STRING:
    return a->string.length == b->string.length &&
           memcmp(a->string.bytes, b->string.bytes, a->string.length) == 0;
  case IR_VAR:
    return a->var == b->var;
  case IR_SYMBOL:
    return a->symbol == b->symbol;
  case IR_APPLY:
    break;
  }
  bool equal = a->apply.op == b->apply.op;
  for (unsigned i = 0; equal && i < argument_count(a); i++)
    equal = ir_expr_equal(a->apply.args[i], b->apply.args[i]);
  return equal;
}

static bool division_may_trap(const struct ir_expr *divisor) {
  if (divisor->kind == IR_APPLY && divisor->apply.op == IR_MAX &&
      ir_is_int(divisor->apply.args[1], 1))
    return false;
  return ir_is_integer(divisor->type) && (divisor->kind != IR_INT || divisor->integer == 0 ||
                                          (divisor->integer == -1 && ir_is_signed(divisor->type)));
}

bool ir_expr_may_trap(const struct ir_expr *expr) {
  for (unsigned i = 0; i < argument_count(expr); i++)
    if (ir_expr_may_trap(expr->apply.args[i]))
      return true;
  return expr->kind == IR_APPLY && (expr->apply.op == IR_DIV || expr->apply.op == IR_REM) &&
         division_may_trap(expr->apply.args[1]);
}

bool ir_writes_memory(const struct ir_stmt *stmt) {
  switch (stmt->kind) {
  case IR_STORE:
  case IR_COPY:
  case IR_FILL:
  case IR_CALL:
  case IR_TRAP:
  case IR_BARRIER:
  case IR_FENCE:
    return true;
  case IR_ATOMIC:
    return stmt->atomic.op != IR_ATOMIC_LOAD;
  default:
    return false;
  }
}

struct enclosing {
  const struct ir_stmt *stmt;
  const struct enclosing *outer;
};

static bool is_among(const struct ir_stmt *target, const struct enclosing *chain) {
  while (chain && chain->stmt != target)
    chain = chain->outer;
  return chain != NULL;
}

static bool jumps_past(ir_list list, const struct enclosing *chain) {
  IR_EACH (stmt, list) {
    if (stmt->kind == IR_RETURN || (ir_is_jump(stmt) && !is_among(stmt->target, chain)))
      return true;
    struct enclosing inside = {stmt, chain};
    if (jumps_past(stmt->body, &inside) || jumps_past(stmt->orelse, &inside))
      return true;
  }
  return false;
}

bool ir_jumps_out(ir_list list) {
  return jumps_past(list, NULL);
}
