/* A unit that is printed and read back is the same unit, and so is a copy of a function.
   SPDX-License-Identifier: GPL-3.0-or-later */
/* { dg-do unit } */
#include "support/random-ir.h"

#define SAME(member) CHECK(a->member == b->member)
#define SAME_TEXT(member) CHECK(a->member == b->member || strcmp(a->member, b->member) == 0)
#define SAME_EACH(member, compare)                                                                 \
  SAME(member.count);                                                                              \
  for (size_t i = 0; i < a->member.count; i++)                                                     \
  compare(a->member.items[i], b->member.items[i])

static void same_var(const struct ir_var *a, const struct ir_var *b) {
  CHECK(!a == !b);
  if (!a)
    return;
  SAME(id), SAME(type), SAME(space), SAME(level), SAME_TEXT(name);
}

static void same_symbol(const struct ir_symbol *a, const struct ir_symbol *b) {
  CHECK(!a == !b);
  if (a)
    SAME(kind), SAME_TEXT(name), SAME_TEXT(user_name);
}

static void same_expr(const struct ir_expr *a, const struct ir_expr *b) {
  CHECK(!a == !b);
  if (!a)
    return;
  SAME(kind), SAME(type);
  if (a->kind == IR_VAR)
    same_var(a->var, b->var);
  else if (a->kind == IR_SYMBOL)
    same_symbol(a->symbol, b->symbol);
  else if (a->kind == IR_FLOAT)
    CHECK(ir_expr_equal(a, b) && !signbit(a->real) == !signbit(b->real));
  else if (a->kind != IR_APPLY)
    CHECK(ir_expr_equal(a, b));
  else
    for (int i = 0; i < 3; i++)
      SAME(apply.op), same_expr(a->apply.args[i], b->apply.args[i]);
}

static void same_slot(struct ir_expr **a, struct ir_expr **b) {
  same_expr(*a, *b);
}

static void same_memory(const struct ir_memory *a, const struct ir_memory *b) {
  SAME(align), SAME(alias_class), SAME(is_volatile), SAME(read_only);
}

static void same_reduction(const struct ir_reduction *a, const struct ir_reduction *b) {
  SAME(op), SAME(type), SAME(inferred), SAME(offset), SAME(stride);
  same_var(a->var, b->var);
  same_expr(a->count, b->count);
}

static void same_facts(const struct ir_loop_facts *a, const struct ir_loop_facts *b) {
  SAME(has_directive), SAME(promise), SAME(levels), SAME(parallel), SAME(simd), SAME(unroll);
  SAME_EACH(reductions, same_reduction);
}

static void same_operands(struct ir_stmt *first, struct ir_stmt *second) {
  struct {
    ir_slots slots;
  } a[] = {{ir_operands(first)}}, b[] = {{ir_operands(second)}};
  SAME_EACH(slots, same_slot);
}

static void same_stmt(struct ir_stmt *a, struct ir_stmt *b) {
  SAME(kind), SAME(mode), SAME(at.line), SAME(at.column), SAME_TEXT(at.file);
  same_var(a->dest, b->dest);
  same_operands(a, b);
  if (a->kind >= IR_LOAD && a->kind <= IR_FILL)
    same_memory(&a->load, &b->load); /* each starts with its first place */
  if (a->kind == IR_COPY)
    same_memory(&a->copy.from, &b->copy.from);
  if (a->kind == IR_ATOMIC)
    SAME(atomic.op), SAME(atomic.type), same_memory(&a->atomic.memory, &b->atomic.memory);
  if (a->kind == IR_ALLOC)
    SAME(alloc.align);
  if (ir_is_jump(a))
    SAME(target->order);
  if (ir_is_loop(a))
    same_facts(&a->loop.facts, &b->loop.facts);
  SAME_EACH(body, same_stmt);
  SAME_EACH(orelse, same_stmt);
}

static void same_function(struct ir_function *a, struct ir_function *b) {
  CHECK(!ir_verify(a) && !ir_verify(b));
  ir_index(a);
  ir_index(b);
  SAME(kind), SAME(target), SAME(max_lanes), SAME(at.line), SAME_TEXT(at.file);
  same_symbol(a->symbol, b->symbol);
  SAME_EACH(vars, same_var);
  SAME_EACH(params, same_var);
  SAME_EACH(body, same_stmt);
}

static void same_argument(const struct ir_argument *a, const struct ir_argument *b) {
  SAME(map), SAME(bytes), same_var(a->var, b->var);
}

static void same_region(const struct ir_region *a, const struct ir_region *b) {
  SAME(id), same_symbol(a->function->symbol, b->function->symbol);
  for (int target = 0; target < OFFRAMP_TARGET_COUNT; target++)
    SAME_TEXT(refusals[target]), same_symbol(a->drivers[target], b->drivers[target]);
  SAME_EACH(arguments, same_argument);
}

static void same_image(const struct ir_image *a, const struct ir_image *b) {
  SAME(length), CHECK(memcmp(a->bytes, b->bytes, a->length + 1) == 0);
}

static void same_remark(const struct ir_remark *a, const struct ir_remark *b) {
  SAME(kind), SAME(at.line), SAME_TEXT(at.file), SAME_TEXT(text), SAME_TEXT(user_function);
}

static void same_unit(const struct ir_unit *a, const struct ir_unit *b) {
  SAME(key), SAME(contract), SAME_TEXT(file);
  SAME_EACH(symbols, same_symbol);
  SAME_EACH(table, same_symbol);
  SAME_EACH(functions, same_function);
  SAME_EACH(regions, same_region);
  SAME_EACH(images, same_image);
  SAME_EACH(remarks, same_remark);
}

/* A copy into another function names only that function's variables and its own statements. */
static void check_copy(struct ir_unit *unit, struct ir_function *function) {
  struct ir_function *twin = ir_add_function(unit, "twin", function->kind, function->at);
  struct ir_renaming renaming = {.into = twin};
  twin->body = ir_copy_list(&renaming, function->body);
  CHECK(!ir_verify(twin) && !ir_verify(function));
  CHECK(ir_flatten(twin->body).count == ir_flatten(function->body).count);
  CHECK(ir_function_of(unit, ir_find_symbol(unit, "twin")) == twin);
}

int main(void) {
  for (int round = 0; round < 300; round++) {
    struct ir_unit *unit = random_unit_of_ir();
    size_t length;
    char *text = text_of(unit, &length);
    const char *error;
    struct ir_unit *again = ir_read_unit(text, length, &error);
    CHECK(again);
    same_unit(unit, again);
    check_copy(again, again->functions.items[0]);
    free(text);
  }
}
