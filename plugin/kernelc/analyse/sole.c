/* Recognising a region that is one parallel nest, so that it can run on any part of its outer loop.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/analyse/sole.h"
#include "ir/build.h"

static bool find_loop(struct sole_nest *nest, ir_list list) {
  size_t at = 0;
  while (at < list.count && only_reads(list.items[at]))
    IR_PUSH(nest->before, list.items[at++]);
  if (at == list.count)
    return false;
  struct ir_stmt *stmt = list.items[at];
  IR_EACH (later, ir_slice(list, at + 1, list.count))
    IR_PUSH(nest->after, later);
  if (stmt->kind == IR_IF) {
    IR_PUSH(nest->branches, stmt);
    return find_loop(nest, stmt->body);
  }
  nest->loop = stmt;
  return stmt->kind == IR_FOR && stmt->loop.facts.parallel && !ir_jumps_out(ir_list_of(stmt));
}

/* ---- Reductions ---- */

const struct ir_stmt *reduction_load(const struct sole_nest *nest,
                                     const struct ir_reduction *reduction) {
  IR_EACH_REVERSE (stmt, ir_flatten(nest->before))
    if (stmt->dest == reduction->var)
      return stmt->kind == IR_LOAD && stmt->load.address->kind == IR_VAR ? stmt : NULL;
  return NULL;
}

/* The test that STMT runs under, besides those that lead to the loop: null if there is none. */
static const struct ir_stmt *own_branch(const struct sole_nest *nest, const struct ir_stmt *stmt) {
  return stmt->parent && !ir_encloses(stmt->parent, nest->loop) ? stmt->parent : NULL;
}

static bool run_together(const struct sole_nest *nest, const struct ir_stmt *load,
                         const struct ir_stmt *store) {
  const struct ir_stmt *first = own_branch(nest, load);
  const struct ir_stmt *second = own_branch(nest, store);
  if (!first || !second)
    return first == second;
  return !own_branch(nest, first) && !own_branch(nest, second) && !first->orelse.count &&
         !second->orelse.count && first->condition->kind == IR_VAR &&
         first->condition->var->assignments == 1 &&
         ir_expr_equal(first->condition, second->condition);
}

static bool stores_reduction(const struct sole_nest *nest, const struct ir_stmt *store) {
  IR_EACH (reduction, nest->loop->loop.facts.reductions) {
    const struct ir_stmt *load = reduction_load(nest, reduction);
    if (ir_is_var(store->store.value, reduction->var))
      return ir_expr_equal(store->store.to.address, load->load.address) &&
             run_together(nest, load, store);
  }
  return false;
}

/* The runtime finds a reduced value by its argument, so an element of an array will not do. */
static bool reductions_are_plain(const struct ir_region *region, const struct sole_nest *nest) {
  struct ir_set read_before = ir_reads(nest->before);
  IR_EACH (branch, nest->branches)
    ir_add_operand_reads(&read_before, branch);
  ir_add_operand_reads(&read_before, nest->loop);
  IR_EACH (reduction, nest->loop->loop.facts.reductions)
    if (reduction->count || reduction->op == IR_REDUCE_LAST || !reduction_load(nest, reduction) ||
        !argument_of(region, reduction_load(nest, reduction)->load.address->var) ||
        ir_set_has(read_before, reduction->var))
      return false;
  size_t stores = 0;
  IR_EACH (stmt, ir_flatten(nest->after)) {
    if (stmt->kind != IR_IF && (stmt->kind != IR_STORE || !stores_reduction(nest, stmt)))
      return false;
    stores += stmt->kind == IR_STORE;
  }
  return stores == nest->loop->loop.facts.reductions.count;
}

/* ---- Memory ---- */

/* Distances and order within one object are the same on every device. */
static bool is_address(const struct ir_expr *expr, struct ir_set addresses) {
  if (expr->kind != IR_APPLY)
    return expr->kind == IR_VAR ? ir_set_has(addresses, expr->var)
                                : expr->kind == IR_SYMBOL || expr->kind == IR_STRING;
  unsigned count = 0;
  for (unsigned a = 0; a < ir_op_operands(expr->apply.op); a++)
    count += is_address(expr->apply.args[a], addresses);
  return count > 0 && ir_op_class_of(expr->apply.op) != IR_CLASS_COMPARE &&
         !(expr->apply.op == IR_SUB && count == 2);
}

/* The variables whose values differ between devices. */
static struct ir_set find_addresses(const struct ir_region *region) {
  struct ir_set addresses = {0};
  IR_EACH (param, region->function->params)
    if (param->type == IR_PTR)
      ir_set_add(&addresses, param);
  ir_list statements = ir_flatten(region->function->body);
  for (bool grew = true; grew;) {
    grew = false;
    IR_EACH (stmt, statements)
      if (stmt->kind == IR_ASSIGN && !ir_set_has(addresses, stmt->dest) &&
          is_address(stmt->value, addresses)) {
        ir_set_add(&addresses, stmt->dest);
        grew = true;
      }
  }
  return addresses;
}

static bool is_plain(const struct ir_region *region, const struct sole_nest *nest,
                     struct ir_set addresses, const struct access *access) {
  const struct ir_stmt *stmt = access->stmt;
  if (!access->memory || access->memory->is_volatile || stmt->kind == IR_ATOMIC ||
      (stmt->kind == IR_STORE && is_address(stmt->store.value, addresses)))
    return false;
  return is_local_to(access, nest->loop) || mapped_argument_of(region, access->base);
}

const struct sole_nest *sole_nest_of(const struct ir_region *region) {
  struct sole_nest *nest = IR_NEW(struct sole_nest);
  if (!find_loop(nest, region->function->body) || !reductions_are_plain(region, nest))
    return NULL;
  struct ir_set addresses = find_addresses(region);
  ir_list parts[] = {nest->before, nest->loop->body, nest->after};
  for (size_t part = 0; part < sizeof parts / sizeof *parts; part++)
    IR_EACH (access, accesses_in(parts[part]))
      if (!is_plain(region, nest, addresses, access))
        return NULL;
  return nest;
}
