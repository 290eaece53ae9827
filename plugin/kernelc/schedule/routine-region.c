/* A routine as a region of its own, for the serial code of other units to call.
   SPDX-License-Identifier: GPL-3.0-or-later

   Its record has a slot for the host address of its result, one for each parameter, and one for the
   device address of each variable in the unit's table. */
#include "kernelc/analyse/normalise.h"
#include "kernelc/emit/context.h"
#include "kernelc/schedule/schedule.h"
#include "kernelc/schedule/serial.h"

int64_t routine_slot(size_t number) {
  return (int64_t)number * OFFRAMP_ROUTINE_SLOT;
}

static struct ir_argument *add_argument(struct ir_region *region, struct ir_var *var, size_t slot) {
  struct ir_argument *argument = IR_NEW(struct ir_argument);
  *argument = (struct ir_argument){var, IR_ARGUMENT_VALUE, (unsigned)routine_slot(slot), .map = -1,
                                   .bytes = -1};
  IR_PUSH(region->function->params, var);
  IR_PUSH(region->arguments, argument);
  return argument;
}

struct globals {
  const struct ir_unit *unit;
  struct ir_region *region;
  size_t first_slot;
  struct ir_var **vars; /* by place in the table */
};

static struct ir_expr *global_argument(const struct globals *g, const struct ir_symbol *symbol) {
  size_t place = table_index(g->unit, symbol);
  if (!g->vars[place]) {
    g->vars[place] = ir_new_var(g->region->function, IR_PTR, symbol->user_name);
    struct ir_argument *argument = add_argument(g->region, g->vars[place], g->first_slot + place);
    argument->kind = IR_ARGUMENT_OBJECT;
    argument->distinct = true;
    argument->bytes = (int64_t)symbol->bytes;
  }
  return ir_ref(g->vars[place]);
}

static struct ir_expr *with_arguments(const struct globals *g, struct ir_expr *expr) {
  if (expr->kind == IR_SYMBOL && expr->symbol->kind == IR_SYMBOL_VARIABLE)
    return global_argument(g, expr->symbol);
  if (expr->kind != IR_APPLY)
    return expr;
  struct ir_expr *args[3] = {0};
  for (unsigned a = 0; a < ir_op_operands(expr->apply.op); a++)
    args[a] = with_arguments(g, expr->apply.args[a]);
  return ir_apply(expr->apply.op, expr->type, args[0], args[1], args[2]);
}

static void return_by_breaking(struct ir_builder *b, ir_list body, struct ir_var *result) {
  struct ir_stmt *whole = ir_emit(b, IR_BLOCK);
  whole->body = body;
  IR_EACH (stmt, ir_flatten(body)) {
    if (stmt->kind != IR_RETURN)
      continue;
    struct ir_expr *value = stmt->value;
    struct ir_builder instead = ir_inside(b, &stmt->body);
    stmt->kind = IR_BLOCK;
    if (value)
      ir_emit_assign(&instead, result, value);
    ir_emit_jump(&instead, IR_BREAK, whole);
  }
}

void fill_routine_region(struct ir_unit *unit, struct ir_region *region) {
  const struct ir_function *routine = ir_function_of(unit, region->routine);
  struct ir_function *function = region->function = ir_add_function(
      unit, ir_format("offramp_region_%u", region->id), IR_FUNCTION_REGION, routine->at);
  struct ir_renaming twins = {.into = function};
  struct ir_builder b = {unit, function, &function->body, routine->at};
  struct ir_var *answer = ir_new_var(function, IR_PTR, "answer");
  add_argument(region, answer, 0)->is_restrict = true;
  IR_EACH (param, routine->params)
    add_argument(region, ir_renamed(&twins, param), region->arguments.count);

  bool returns = routine->result != IR_VOID;
  struct ir_var *result = returns ? ir_new_var(function, routine->result, "result") : NULL;
  return_by_breaking(&b, ir_copy_list(&twins, routine->body), result);
  if (returns)
    ir_emit_store(&b, ir_ref(answer), ir_ref(result))->mode = IR_MODE_HOST;

  struct globals g = {unit, region, region->arguments.count,
                      ir_alloc((unit->table.count + 1) * sizeof(struct ir_var *))};
  IR_EACH (stmt, ir_flatten(function->body))
    IR_EACH (slot, all_expressions(stmt))
      *slot = with_arguments(&g, *slot);
}
