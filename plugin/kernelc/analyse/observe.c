/* Whether a region's code could tell where it runs.
   SPDX-License-Identifier: GPL-3.0-or-later

   Data clauses can tell too, but those are the runtime's to judge. */
#include "ir/build.h"
#include "kernelc/analyse/access.h"
#include "kernelc/analyse/analyse.h"
#include "kernelc/analyse/calls.h"

/* A pointer, or a number that was one.  NUMBERS has the variables that hold those. */
static bool is_address(const struct ir_expr *expr, struct ir_set numbers) {
  if (expr->kind == IR_VAR && ir_set_has(numbers, expr->var))
    return true;
  if (ir_applies(expr, IR_CONVERT))
    return is_address(expr->apply.args[0], numbers);
  return expr->type == IR_PTR && expr->kind != IR_INT;
}

static struct ir_set addresses_as_numbers(ir_list statements) {
  struct ir_set numbers = {0};
  for (bool grew = true; grew;) {
    grew = false;
    IR_EACH (stmt, statements)
      if (stmt->kind == IR_ASSIGN && !ir_set_has(numbers, stmt->dest) &&
          is_address(stmt->value, numbers)) {
        ir_set_add(&numbers, stmt->dest);
        grew = true;
      }
  }
  return numbers;
}

/* Distances, order and tests for null are the same in every memory. */
static bool depends_on_address(const struct ir_expr *expr, struct ir_set numbers) {
  if (expr->kind != IR_APPLY)
    return false;
  enum ir_op op = expr->apply.op;
  struct ir_expr *const *args = expr->apply.args;
  unsigned addresses = 0;
  for (unsigned a = 0; a < ir_op_operands(op); a++) {
    if (depends_on_address(args[a], numbers))
      return true;
    addresses += is_address(args[a], numbers);
  }
  if (op == IR_CONVERT)
    return expr->type == IR_PTR && !addresses;
  if (expr->type == IR_PTR || !addresses)
    return false;
  if (ir_op_class_of(op) == IR_CLASS_COMPARE)
    return addresses == 1 && !ir_is_int(args[0], 0) && !ir_is_int(args[1], 0);
  return op != IR_SUB || addresses == 1;
}

static bool gives_address_away(struct ir_stmt *stmt, struct ir_set numbers) {
  if (stmt->kind == IR_STORE)
    return is_address(stmt->store.value, numbers);
  if (stmt->kind == IR_ATOMIC)
    return stmt->atomic.value && is_address(stmt->atomic.value, numbers);
  if (stmt->kind == IR_CALL || stmt->kind == IR_RETURN)
    IR_EACH (operand, ir_operands(stmt))
      if ((*operand)->type != IR_PTR && is_address(*operand, numbers))
        return true;
  return false;
}

/* A routine reaches it with no map of the directive's, whose clause may say otherwise. */
static bool names_variable(const struct ir_expr *expr) {
  if (expr->kind == IR_SYMBOL)
    return expr->symbol->kind == IR_SYMBOL_VARIABLE && !expr->symbol->is_constant;
  bool names = false;
  for (unsigned a = 0; a < ir_argument_count(expr); a++)
    names |= names_variable(expr->apply.args[a]);
  return names;
}

/* Adds the routine that CALL calls to FUNCTIONS, unless it cannot be seen. */
static unsigned follow_call(const struct ir_unit *unit, const struct ir_stmt *call,
                            ir_functions *functions) {
  if (only_stops(call))
    return 0;
  struct ir_function *callee = ir_function_of(unit, call->call.callee);
  if (!callee || !callee->body.count)
    return OFFRAMP_REGION_OBSERVES;
  IR_EACH (known, *functions)
    if (known == callee)
      return 0;
  IR_PUSH(*functions, callee);
  return 0;
}

static unsigned judge_function(const struct ir_unit *unit, const struct ir_function *function,
                               ir_functions *functions) {
  ir_list statements = ir_flatten(function->body);
  struct ir_set numbers = addresses_as_numbers(statements);
  unsigned flags = 0;
  IR_EACH (stmt, statements) {
    bool observes = gives_address_away(stmt, numbers);
    IR_EACH (operand, ir_operands(stmt))
      observes |= depends_on_address(*operand, numbers) || names_variable(*operand);
    if (observes)
      flags |= OFFRAMP_REGION_OBSERVES;
    if (stmt->kind == IR_CALL)
      flags |= follow_call(unit, stmt, functions);
    else if ((stmt->kind == IR_LOAD || stmt->kind == IR_ATOMIC) && stmt->dest &&
             stmt->dest->type == IR_PTR)
      flags |= OFFRAMP_REGION_LOADS_POINTERS;
  }
  return flags;
}

static bool stores_pointers(struct ir_function *function) {
  ir_index(function);
  IR_EACH (access, accesses_in(function->body))
    if (access->stmt->kind == IR_STORE && access->stmt->store.value->type == IR_PTR &&
        !is_private(access->base))
      return true;
  return false;
}

void find_observations(const struct ir_unit *unit, struct ir_region *region) {
  IR_EACH (argument, region->arguments)
    if (argument->map < 0 && argument->var->type == IR_PTR)
      region->flags |= OFFRAMP_REGION_OBSERVES;
  if (stores_pointers(region->function))
    region->flags |= OFFRAMP_REGION_STORES_POINTERS |
                     (region->construct == IR_KERNELS ? OFFRAMP_REGION_SHARES_POINTERS : 0);
  ir_functions functions = {0};
  IR_PUSH(functions, region->function);
  for (size_t at = 0; at < functions.count; at++)
    region->flags |= judge_function(unit, functions.items[at], &functions);
}
