/* What the host can work out about a region before that region runs.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/analyse/foresight.h"
#include "ir/build.h"

static bool conditions_are_known(struct ir_set unknown, const struct ir_stmt *stmt,
                                 const struct ir_stmt *outer) {
  for (const struct ir_stmt *up = stmt->parent; up != outer; up = up->parent)
    if ((up->kind == IR_IF && ir_expr_reads(up->condition, unknown)) ||
        (ir_is_loop(up) && !is_foreseeable_loop(unknown, (struct ir_stmt *)up)))
      return false;
  return true;
}

static bool leaves(const struct ir_stmt *jump, const struct ir_stmt *loop) {
  return jump->target == loop ? jump->kind == IR_BREAK : !ir_encloses(loop, jump->target);
}

/* Whether EARLIER can pass over JUMP and still reach code that JUMP would pass over. */
static bool gets_round(const struct ir_stmt *earlier, const struct ir_stmt *jump) {
  if (earlier->target == jump->target)
    return earlier->kind == IR_CONTINUE && jump->kind == IR_BREAK;
  return ir_encloses(earlier->target, jump) && ir_encloses(jump->target, earlier->target);
}

ir_list unforeseeable_jumps(struct ir_set unknown, const struct ir_stmt *outer) {
  ir_list jumps = {0};
  ir_list kinds = {0}; /* of those, one for each place that is still ahead */
  IR_EACH (jump, ir_flatten(ir_list_of((struct ir_stmt *)outer))) {
    if (!ir_is_jump(jump))
      continue;
    bool is_known = conditions_are_known(unknown, jump,
                                         ir_encloses(outer, jump->target) ? jump->target : outer);
    bool is_new = true;
    size_t ahead = 0;
    IR_EACH (earlier, kinds) {
      is_known &= !gets_round(earlier, jump);
      is_new &= earlier->target != jump->target || earlier->kind != jump->kind;
      if (ir_encloses(earlier->target, jump))
        kinds.items[ahead++] = earlier;
    }
    kinds.count = ahead;
    if (!is_known)
      IR_PUSH(jumps, jump);
    if (!is_known && is_new)
      IR_PUSH(kinds, jump);
  }
  return jumps;
}

bool is_foreseeable_loop(struct ir_set unknown, struct ir_stmt *loop) {
  if (loop->kind == IR_FOR &&
      (ir_expr_reads(loop->loop.lower, unknown) || ir_expr_reads(loop->loop.upper, unknown)))
    return false;
  IR_EACH (jump, unforeseeable_jumps(unknown, loop))
    if (ir_encloses(jump->target, loop) && (leaves(jump, loop) || loop->kind == IR_LOOP))
      return false;
  bool ends = loop->kind == IR_FOR;
  IR_EACH (jump, ir_flatten(loop->body))
    ends |= ir_is_jump(jump) && leaves(jump, loop);
  return ends;
}

static bool may_be_skipped(struct ir_set unknown, const struct ir_stmt *stmt) {
  IR_EACH (jump, unforeseeable_jumps(unknown, ir_outermost(stmt)))
    if (jump->order < stmt->order && ir_encloses(jump->target, stmt))
      return true;
  return false;
}

bool is_foreseeably_reached(struct ir_set unknown, const struct ir_stmt *stmt) {
  return conditions_are_known(unknown, stmt, NULL) && !may_be_skipped(unknown, stmt);
}

static const struct ir_stmt *outermost_loop(const struct ir_stmt *stmt) {
  const struct ir_stmt *loop = NULL;
  for (stmt = stmt->parent; stmt; stmt = stmt->parent)
    if (ir_is_loop(stmt))
      loop = stmt;
  return loop;
}

static bool is_mapped(const struct ir_region *region, const struct ir_var *base) {
  return mapped_argument_of(region, base) || ir_is_defined_by(base, IR_LOAD);
}

/* In loops only row pointers are read: to read every element would cost more than it saves. */
static bool is_readable(const struct ir_region *region, struct ir_stmt *load, access_list all) {
  const struct access *read = accesses_in(ir_list_of(load)).items[0];
  const struct ir_stmt *loop = outermost_loop(load);
  if (!is_mapped(region, read->base) || load->load.is_volatile ||
      (loop && load->dest->type != IR_PTR))
    return false;
  IR_EACH (write, all) {
    bool precedes = write->stmt->order < load->order || (loop && ir_encloses(loop, write->stmt));
    bool stores_number = write->stmt->kind == IR_STORE && write->stmt->store.value->type != IR_PTR;
    /* A plain load of what other iterations update atomically would be a race. */
    bool is_apart = write->stmt->kind == IR_ATOMIC && loop && ir_encloses(loop, write->stmt) &&
                    loop->loop.facts.promise == IR_LOOP_INDEPENDENT && write->base != read->base;
    if (write->writes && precedes && !is_apart && !(stores_number && load->dest->type == IR_PTR) &&
        may_alias(region, read, write))
      return false;
  }
  return true;
}

static bool is_foreseeable(const struct ir_region *region, struct ir_set unknown,
                           struct ir_stmt *stmt, access_list all) {
  switch (stmt->kind) {
  case IR_FOR:
    return is_foreseeable_loop(unknown, stmt);
  case IR_ASSIGN:
    return !ir_expr_reads(stmt->value, unknown) &&
           ((stmt->dest->definition && !ir_expr_may_trap(stmt->value)) ||
            is_foreseeably_reached(unknown, stmt));
  case IR_LOAD:
    return !ir_expr_reads(stmt->load.address, unknown) && is_readable(region, stmt, all) &&
           is_foreseeably_reached(unknown, stmt);
  default:
    return false;
  }
}

struct ir_set unforeseeable_variables(const struct ir_region *region) {
  ir_list statements = ir_flatten(region->function->body);
  access_list all = accesses_in(region->function->body);
  struct ir_set unknown = {0};
  for (bool grew = true; grew;) {
    grew = false;
    IR_EACH (stmt, statements)
      if (stmt->dest && !ir_set_has(unknown, stmt->dest) &&
          !is_foreseeable(region, unknown, stmt, all)) {
        ir_set_add(&unknown, stmt->dest);
        grew = true;
      }
  }
  return unknown;
}

static bool follows_a_counter(const struct ir_expr *expr, const struct ir_stmt *use) {
  struct ir_stmt *definition = reaching_assignment(expr, use);
  if (definition)
    return follows_a_counter(definition->value, definition);
  if (expr->kind == IR_VAR)
    return ir_is_defined_by(expr->var, IR_FOR);
  if (expr->kind != IR_APPLY || !ir_is_integer(expr->type))
    return false;
  enum ir_op op = expr->apply.op;
  bool is_binary = op == IR_ADD || op == IR_SUB || op == IR_MUL;
  return ((is_binary || op == IR_CONVERT) && follows_a_counter(expr->apply.args[0], use)) ||
         (is_binary && follows_a_counter(expr->apply.args[1], use));
}

struct ir_expr *may_be(struct ir_set unknown, struct ir_expr *condition, bool wanted,
                       const struct ir_stmt *use) {
  if (!ir_expr_reads(condition, unknown))
    return wanted ? condition : ir_unary(IR_NOT, condition);
  struct ir_stmt *definition = reaching_assignment(condition, use);
  if (definition)
    return may_be(unknown, definition->value, wanted, definition);
  enum ir_op op = condition->kind == IR_APPLY ? condition->apply.op : IR_OP_COUNT;
  struct ir_expr *const *args = condition->apply.args;
  if (op == IR_NOT)
    return may_be(unknown, args[0], !wanted, use);
  if (op == IR_AND || op == IR_OR) {
    struct ir_expr *left = may_be(unknown, args[0], wanted, use);
    struct ir_expr *right = may_be(unknown, args[1], wanted, use);
    return left && right ? ir_binary((op == IR_AND) == wanted ? IR_AND : IR_OR, left, right) : NULL;
  }
  bool is_limit = op >= IR_LT && op <= IR_GE &&
                  (follows_a_counter(args[0], use) || follows_a_counter(args[1], use));
  return is_limit ? NULL : ir_int(IR_BOOL, 1);
}
