/* What a unit needs for its routines to find their globals in a context.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/emit/context.h"

#include "ir/build.h"
#include "ir/text.h"
#include "ir/walk.h"
#include <stdlib.h>

size_t table_index(const struct ir_unit *unit, const struct ir_symbol *symbol) {
  size_t index = 0;
  while (index < unit->table.count && unit->table.items[index] != symbol)
    index++;
  return index;
}

static void add_variables(struct ir_unit *unit, const struct ir_expr *expr) {
  if (expr->kind == IR_APPLY)
    for (unsigned i = 0; i < ir_op_operands(expr->apply.op); i++)
      add_variables(unit, expr->apply.args[i]);
  else if (expr->kind == IR_SYMBOL && expr->symbol->kind == IR_SYMBOL_VARIABLE &&
           table_index(unit, expr->symbol) == unit->table.count)
    IR_PUSH(unit->table, expr->symbol);
}

void fill_table(struct ir_unit *unit) {
  IR_EACH (function, unit->functions)
    if (function->kind == IR_FUNCTION_ROUTINE)
      IR_EACH (stmt, ir_flatten(function->body))
        IR_EACH (slot, ir_operands(stmt))
          add_variables(unit, *slot);
}

uint64_t unit_key(const struct ir_unit *unit) {
  char *text = NULL;
  size_t length = 0;
  FILE *out = open_memstream(&text, &length);
  if (!out)
    ir_internal_error("out of memory");
  fprintf(out, "%s\n", unit->file);
  IR_EACH (function, unit->functions)
    if (function->kind == IR_FUNCTION_REGION || function->kind == IR_FUNCTION_ROUTINE)
      ir_print_function(out, function);
  fclose(out);
  uint64_t key = ir_hash(IR_HASH_START, text, length);
  free(text);
  return key ? key : 1;
}
