/* What a unit needs for its routines to find their globals in a context.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/emit/context.h"

#include "ir/text.h"
#include <stdlib.h>

size_t table_index(const struct ir_unit *unit, const struct ir_symbol *symbol) {
  size_t index = 0;
  while (index < unit->table.count && unit->table.items[index] != symbol)
    index++;
  return index;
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
