/* What the accesses and calls of code as written mean, so that checking it raises no false alarm.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/analyse/intent.h"
#include "ir/build.h"
#include "ir/team.h"
#include "kernelc/analyse/normalise.h"

#include <string.h>

bool is_own_memory(const struct intent *intent, const struct ir_expr *address) {
  while (applies(address, IR_OFFSET))
    address = address->apply.args[0];
  return address->kind == IR_STRING ||
         (address->kind == IR_VAR && ir_set_has(intent->own, address->var));
}

bool is_reduced(const struct intent *intent, const struct ir_memory *memory) {
  return ir_expr_reads(memory->address, intent->reduced);
}

/* ---- Values that are put back: a scalar that a region may set, or a bit-field's neighbours ----
 */

/* Whether all that EXPR does with VALUES is to pass on their bits, or some of them. */
static bool passes_on(const struct ir_expr *expr, struct ir_set values, bool is_masked) {
  if (expr->kind != IR_APPLY || !ir_expr_reads(expr, values))
    return true;
  struct ir_expr *const *args = expr->apply.args;
  if (expr->apply.op == IR_SELECT)
    return !ir_expr_reads(args[0], values) && passes_on(args[1], values, is_masked) &&
           passes_on(args[2], values, is_masked);
  if (expr->apply.op == IR_OR && is_masked)
    return passes_on(args[0], values, is_masked) && passes_on(args[1], values, is_masked);
  return expr->apply.op == IR_AND && args[1]->kind == IR_INT &&
         passes_on(args[0], values, is_masked);
}

static struct ir_set values_from(struct ir_var *loaded, ir_list statements) {
  struct ir_set values = {0};
  ir_set_add(&values, loaded);
  for (bool grew = true; grew;) {
    grew = false;
    IR_EACH (stmt, statements)
      if (stmt->kind == IR_ASSIGN && !ir_set_has(values, stmt->dest) &&
          ir_expr_reads(stmt->value, values)) {
        ir_set_add(&values, stmt->dest);
        grew = true;
      }
  }
  return values;
}

static bool stores_to(const struct ir_stmt *stmt, const struct ir_stmt *load) {
  return stmt->kind == IR_STORE && ir_expr_equal(stmt->store.to.address, load->load.address);
}

/* The assignment or store in STATEMENTS that masks what LOAD gave, or null. */
static const struct ir_stmt *mask_of(const struct ir_stmt *load, ir_list statements) {
  for (size_t i = load->order + 1;
       i < statements.count && statements.items[i]->parent == load->parent; i++) {
    const struct ir_stmt *stmt = statements.items[i];
    const struct ir_expr *value = stmt->kind == IR_STORE ? stmt->store.value : stmt->value;
    if (stmt->kind != IR_ASSIGN && stmt->kind != IR_STORE)
      break;
    while (applies(value, IR_OR))
      value = value->apply.args[0];
    if (applies(value, IR_AND) && value->apply.args[0]->kind == IR_VAR &&
        value->apply.args[0]->var == load->dest)
      return stmt;
  }
  return NULL;
}

static bool is_put_back(const struct ir_stmt *load, ir_list statements) {
  bool is_masked = mask_of(load, statements), is_stored = false;
  if (load->parent && !is_masked)
    return false;
  IR_EACH (stmt, statements)
    is_stored |= stores_to(stmt, load);
  if (!is_stored)
    return false;
  struct ir_set values = values_from(load->dest, statements);
  IR_EACH (stmt, statements)
    IR_EACH (operand, ir_operands(stmt))
      if (ir_expr_reads(*operand, values) && !((stmt->kind == IR_ASSIGN || stores_to(stmt, load)) &&
                                               passes_on(*operand, values, is_masked)))
        return false;
  return true;
}

struct intent intent_of(const struct ir_function *function) {
  struct intent intent = {0};
  ir_list statements = ir_flatten(function->body);
  IR_EACH (stmt, statements) {
    if (stmt->dest && stmt->dest->definition &&
        (stmt->kind == IR_ALLOC ||
         (stmt->kind == IR_ASSIGN && is_own_memory(&intent, stmt->value))))
      ir_set_add(&intent.own, stmt->dest);
    if (stmt->kind == IR_LOAD && is_put_back(stmt, statements))
      ir_set_add(&intent.put_back, stmt->dest);
  }
  IR_EACH (var, ir_set_members(pinned_variables(function), function))
    ir_set_merge(&intent.reduced, pointers_from(var, statements));
  return intent;
}

/* A routine cannot tell that it was given a reduction's memory. */
bool is_promised_independent(struct ir_stmt *loop) {
  if (loop->loop.facts.promise != IR_LOOP_INDEPENDENT || ir_jumps_out(ir_list_of(loop)))
    return false;
  IR_EACH (reduction, loop->loop.facts.reductions)
    if (reduction->count)
      IR_EACH (stmt, ir_flatten(loop->body))
        if (stmt->kind == IR_CALL && stmt->call.callee->kind != IR_SYMBOL_LIBRARY)
          return false;
  return true;
}

bool shows_threads(const struct ir_stmt *loop) {
  const struct ir_loop_facts *facts = &loop->loop.facts;
  return (facts->levels & (IR_TEAM_PHASE | IR_TEAM_TURNS)) ||
         ((facts->levels & IR_TEAM_WORKSHARE) && facts->promise != IR_LOOP_INDEPENDENT);
}

/* ---- The C library ---- */

static bool is_among(const char *name, const char *names) {
  return strstr(names, ir_format(" %s ", name));
}

static bool is_mathematical(const struct ir_stmt *call) {
  IR_EACH (argument, call->call.args)
    if (ir_is_float(argument->type))
      return true;
  return false;
}

enum effect call_effect(const struct intent *intent, const struct ir_stmt *library_call) {
  const char *name = library_call->call.callee->name;
  bool is_used = library_call->dest && library_call->dest->reads;
  if (is_among(name, " omp_get_max_threads omp_get_num_procs omp_get_wtime omp_get_wtick clock "))
    return is_used ? EFFECT_VARIES : EFFECT_NONE;
  if (!strcmp(name, IR_CALL_REFUSAL))
    return EFFECT_REFUSAL;
  if (is_among(name, " printf __printf_chk puts putchar fprintf __fprintf_chk fputs fputc putc "
                     "fwrite fflush "))
    return is_used ? EFFECT_UNKNOWN : EFFECT_OUTPUT;
  if (is_among(name, " malloc calloc free "))
    return EFFECT_HEAP;
  if (is_among(name, " offramp_atomic_lock offramp_atomic_unlock "))
    return EFFECT_LOCK;
  IR_EACH (argument, library_call->call.args)
    if (argument->type == IR_PTR && !is_own_memory(intent, argument))
      return EFFECT_UNKNOWN;
  return is_mathematical(library_call) ||
                 is_among(name, " acc_on_device abs labs llabs memchr memcmp strcat strchr strcmp "
                                "strcpy strlen strncmp strncpy strnlen ")
             ? EFFECT_NONE
             : EFFECT_UNKNOWN;
}
