/* A unit's symbols, functions, variables and remarks.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "ir/build.h"

#include <string.h>

/* An open hash table over the first COUNT of ITEMS.  It follows the unit's list, which its owner
   may edit directly. */
struct ir_symbol_index {
  struct ir_symbol **items, **slots;
  size_t count, slot_count;
};

static struct ir_symbol **slot_for(const struct ir_symbol_index *index, const char *name) {
  size_t at = ir_hash(IR_HASH_START, name, strlen(name)) % index->slot_count;
  while (index->slots[at] && strcmp(index->slots[at]->name, name) != 0)
    at = (at + 1) % index->slot_count;
  return &index->slots[at];
}

static struct ir_symbol_index *current_index(struct ir_unit *unit) {
  struct ir_symbol_index *index = unit->symbol_index;
  size_t count = unit->symbols.count;
  if (!index || index->items != unit->symbols.items || index->count > count ||
      2 * count >= index->slot_count) {
    index = unit->symbol_index = IR_NEW(struct ir_symbol_index);
    index->items = unit->symbols.items;
    index->slot_count = 4 * count + 31;
    index->slots = ir_alloc(index->slot_count * sizeof(struct ir_symbol *));
  }
  for (; index->count < count; index->count++)
    *slot_for(index, index->items[index->count]->name) = index->items[index->count];
  return index;
}

struct ir_symbol *ir_find_symbol(struct ir_unit *unit, const char *name) {
  return *slot_for(current_index(unit), name);
}

struct ir_symbol *ir_symbol_for(struct ir_unit *unit, const char *name, enum ir_symbol_kind kind) {
  struct ir_symbol *symbol = ir_find_symbol(unit, name);
  if (symbol)
    return symbol;
  symbol = IR_NEW(struct ir_symbol);
  symbol->name = symbol->user_name = ir_copy_bytes(name, strlen(name));
  symbol->kind = kind;
  IR_PUSH(unit->symbols, symbol);
  return symbol;
}

const char *ir_symbol_title(const struct ir_symbol *symbol) {
  return symbol->user_name ? symbol->user_name : symbol->name;
}

struct ir_function *ir_function_of(const struct ir_unit *unit, const struct ir_symbol *symbol) {
  if (!symbol || symbol->kind != IR_SYMBOL_FUNCTION)
    return NULL;
  size_t guess = symbol->function_hint;
  if (guess < unit->functions.count && unit->functions.items[guess]->symbol == symbol)
    return unit->functions.items[guess];
  struct ir_function *found = NULL;
  for (size_t i = 0; i < unit->functions.count; i++) {
    struct ir_function *function = unit->functions.items[i];
    function->symbol->function_hint = i;
    if (function->symbol == symbol)
      found = function;
  }
  return found;
}

struct ir_function *ir_add_function(struct ir_unit *unit, const char *name,
                                    enum ir_function_kind kind, struct ir_location at) {
  struct ir_function *function = IR_NEW(struct ir_function);
  function->symbol = ir_symbol_for(unit, name, IR_SYMBOL_FUNCTION);
  function->symbol->function_hint = unit->functions.count;
  function->kind = kind;
  function->at = at;
  IR_PUSH(unit->functions, function);
  return function;
}

struct ir_var *ir_new_var(struct ir_function *function, enum ir_type type, const char *name) {
  struct ir_var *var = IR_NEW(struct ir_var);
  var->id = (unsigned)function->vars.count;
  var->name = name;
  var->type = type;
  IR_PUSH(function->vars, var);
  return var;
}

struct ir_var *ir_new_param(struct ir_function *function, enum ir_type type, const char *name) {
  struct ir_var *var = ir_new_var(function, type, name);
  IR_PUSH(function->params, var);
  return var;
}

struct ir_remark *ir_remark(struct ir_unit *unit, enum ir_remark_kind kind, struct ir_location at,
                            const char *user_function, const char *format, ...) {
  struct ir_remark *remark = IR_NEW(struct ir_remark);
  remark->kind = kind;
  remark->at = at;
  remark->user_function = user_function;
  va_list args;
  va_start(args, format);
  remark->text = ir_vformat(format, args);
  va_end(args);
  IR_PUSH(unit->remarks, remark);
  return remark;
}
