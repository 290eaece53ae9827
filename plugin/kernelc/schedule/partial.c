/* The partial results that a lane or a thread holds for a loop's scalar reductions.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/schedule/partial.h"
#include "ir/walk.h"

#include <math.h>

static struct ir_expr *extreme_value(enum ir_type type, bool highest) {
  if (ir_is_float(type))
    return ir_float(type, highest ? INFINITY : -INFINITY);
  struct ir_expr *lowest = ir_zero(type);
  if (ir_is_signed(type)) {
    enum ir_type bits = ir_integer_type(ir_type_bytes(type), false);
    struct ir_expr *top = ir_int(IR_I32, 8 * ir_type_bytes(type) - 1);
    lowest = ir_convert(type, ir_apply(IR_SHL, bits, ir_int(bits, 1), top, NULL));
  }
  return highest ? ir_unary(IR_NOT, lowest) : lowest;
}

struct ir_expr *reduction_identity(const struct ir_reduction *reduction) {
  enum ir_type type = reduction->type;
  switch (reduction->op) {
  case IR_REDUCE_ADD:
    /* Adding +0 would turn a sum of -0 into +0. */
    return ir_is_float(type) ? ir_float(type, -0.0L) : ir_zero(type);
  case IR_REDUCE_MUL:
  case IR_REDUCE_LOGICAL_AND:
    return ir_int(type, 1);
  case IR_REDUCE_MIN:
  case IR_REDUCE_MAX:
    if (reduction->nans == IR_NANS_SKIPPED)
      return ir_float(type, NAN);
    return extreme_value(type, reduction->op == IR_REDUCE_MIN);
  case IR_REDUCE_AND:
    return ir_unary(IR_NOT, ir_zero(type));
  default:
    return ir_zero(type);
  }
}

/* Partial sums can overflow where the serial sum does not, so they wrap. */
static struct ir_expr *wrapping(enum ir_op op, struct ir_expr *a, struct ir_expr *b) {
  enum ir_type type = a->type;
  enum ir_type bits = ir_is_signed(type) ? ir_integer_type(ir_type_bytes(type), false) : type;
  return ir_convert(type, ir_binary(op, ir_convert(bits, a), ir_convert(bits, b)));
}

static struct ir_expr *logical(enum ir_op op, struct ir_expr *a, struct ir_expr *b) {
  return ir_convert(a->type, ir_binary(op, ir_convert(IR_BOOL, a), ir_convert(IR_BOOL, b)));
}

/* Either order of A and B gives the same result, which lanes that exchange them rely on. */
static struct ir_expr *float_extreme(const struct ir_reduction *reduction, struct ir_expr *a,
                                     struct ir_expr *b) {
  struct ir_expr *extreme = ir_binary(reduction->op == IR_REDUCE_MIN ? IR_FMIN : IR_FMAX, a, b);
  if (reduction->nans == IR_NANS_SKIPPED)
    return extreme;
  return ir_select(ir_binary(IR_OR, ir_is_nan(a), ir_is_nan(b)), plus(a, b), extreme);
}

struct ir_expr *reduce(const struct ir_reduction *reduction, struct ir_expr *a, struct ir_expr *b) {
  bool is_bool = reduction->type == IR_BOOL;
  bool is_float = ir_is_float(reduction->type);
  switch (reduction->op) {
  case IR_REDUCE_ADD:
    return wrapping(is_bool ? IR_OR : IR_ADD, a, b);
  case IR_REDUCE_MUL:
    return wrapping(is_bool ? IR_AND : IR_MUL, a, b);
  case IR_REDUCE_MIN:
    return is_float ? float_extreme(reduction, a, b) : ir_binary(is_bool ? IR_AND : IR_MIN, a, b);
  case IR_REDUCE_MAX:
    return is_float ? float_extreme(reduction, a, b) : ir_binary(is_bool ? IR_OR : IR_MAX, a, b);
  case IR_REDUCE_AND:
    return ir_binary(IR_AND, a, b);
  case IR_REDUCE_OR:
    return ir_binary(IR_OR, a, b);
  case IR_REDUCE_XOR:
    return ir_binary(IR_XOR, a, b);
  default:
    return logical(reduction->op == IR_REDUCE_LOGICAL_AND ? IR_AND : IR_OR, a, b);
  }
}

static bool is_last_value(const struct partial *partial) {
  return partial->reduction->op == IR_REDUCE_LAST;
}

bool has_last_value(ir_reductions reductions) {
  IR_EACH (reduction, reductions)
    if (reduction->op == IR_REDUCE_LAST)
      return true;
  return false;
}

partial_list partials_for(struct ir_function *function, ir_reductions reductions) {
  partial_list partials = {0};
  IR_EACH (reduction, reductions) {
    struct ir_var *var = reduction->var;
    struct partial *partial = IR_NEW(struct partial);
    *partial = (struct partial){reduction, {var}, 1, ir_new_var(function, var->type, var->name)};
    if (is_last_value(partial)) {
      partial->parts[0] = ir_new_var(function, var->type, var->name);
      partial->parts[partial->part_count++] = ir_new_var(function, IR_I64, "written_in");
    }
    IR_PUSH(partials, partial);
  }
  return partials;
}

void partials_save(struct ir_builder *b, partial_list partials) {
  IR_EACH (partial, partials)
    ir_emit_assign(b, partial->original, ir_ref(partial->reduction->var));
}

void partials_clear(struct ir_builder *b, partial_list partials) {
  IR_EACH (partial, partials) {
    ir_emit_assign(b, partial->parts[0], reduction_identity(partial->reduction));
    if (is_last_value(partial))
      ir_emit_assign(b, partial->parts[1], number(-1));
  }
}

void partial_absorb(struct ir_builder *b, const struct partial *partial,
                    struct ir_expr *const parts[2]) {
  struct ir_var *const *own = partial->parts;
  if (!is_last_value(partial)) {
    ir_emit_assign(b, own[0], reduce(partial->reduction, ir_ref(own[0]), parts[0]));
    return;
  }
  struct ir_builder later = when(b, below(ir_ref(own[1]), parts[1]));
  ir_emit_assign(&later, own[0], parts[0]);
  ir_emit_assign(&later, own[1], parts[1]);
}

void partials_finish(struct ir_builder *b, partial_list partials) {
  IR_EACH (partial, partials) {
    struct ir_expr *original = ir_ref(partial->original);
    struct ir_expr *result = ir_ref(partial->parts[0]);
    ir_emit_assign(b, partial->reduction->var,
                   is_last_value(partial)
                       ? ir_select(below(ir_ref(partial->parts[1]), number(0)), original, result)
                       : reduce(partial->reduction, original, result));
  }
}

static struct ir_expr *column_bytes(const struct ir_var *part, struct ir_expr *capacity) {
  return rounded_up(ir_binary_int(IR_MUL, capacity, ir_type_bytes(part->type)), 16);
}

struct ir_expr *ledger_bytes(partial_list partials, struct ir_expr *capacity) {
  struct ir_expr *bytes = ir_zero(capacity->type);
  IR_EACH (partial, partials)
    for (unsigned p = 0; p < partial->part_count; p++)
      bytes = plus(bytes, column_bytes(partial->parts[p], capacity));
  return bytes;
}

/* OWNER's entry in the ledger's first column, which is then taken off the ledger. */
static struct ir_expr *next_entry(struct ledger *ledger, const struct ir_var *part,
                                  struct ir_expr *owner) {
  struct ir_expr *entry = element(ledger->memory, part->type, owner);
  ledger->memory = ir_offset(ledger->memory, column_bytes(part, ledger->capacity));
  return entry;
}

void ledger_write(struct ir_builder *b, struct ledger ledger, partial_list partials,
                  struct ir_expr *owner) {
  IR_EACH (partial, partials)
    for (unsigned p = 0; p < partial->part_count; p++)
      ir_emit_store(b, next_entry(&ledger, partial->parts[p], owner), ir_ref(partial->parts[p]));
}

void ledger_absorb(struct ir_builder *b, struct ledger ledger, partial_list partials,
                   struct ir_expr *owner) {
  IR_EACH (partial, partials) {
    struct ir_expr *parts[2];
    for (unsigned p = 0; p < partial->part_count; p++) {
      const struct ir_var *part = partial->parts[p];
      parts[p] = ir_emit_load(b, part->type, next_entry(&ledger, part, owner));
      ir_last(*b->list)->load.is_volatile = ledger.is_volatile;
    }
    partial_absorb(b, partial, parts);
  }
}

static ir_list noting_writes(struct ir_builder b, ir_list list, const struct ir_var *var,
                             struct ir_var *written_in, struct ir_expr *index) {
  ir_list noted = {0};
  b.list = &noted;
  IR_EACH (stmt, list) {
    stmt->body = noting_writes(b, stmt->body, var, written_in, index);
    stmt->orelse = noting_writes(b, stmt->orelse, var, written_in, index);
    IR_PUSH(noted, stmt);
    if (stmt->dest == var)
      ir_emit_assign(&b, written_in, index);
  }
  return noted;
}

void track_last_values(struct ir_builder *b, partial_list partials, ir_list body,
                       struct ir_expr *index) {
  ir_list afterwards = {0};
  struct ir_builder after = ir_inside(b, &afterwards);
  IR_EACH (partial, partials) {
    if (!is_last_value(partial))
      continue;
    struct ir_var *var = partial->reduction->var;
    struct ir_var *written_in = ir_new_var(b->function, IR_I64, "written_in");
    ir_emit_assign(b, written_in, number(-1));
    body = noting_writes(*b, body, var, written_in, index);
    partial_absorb(&after, partial, (struct ir_expr *[]){ir_ref(var), ir_ref(written_in)});
  }
  ir_append(b, body);
  ir_append(b, afterwards);
}
