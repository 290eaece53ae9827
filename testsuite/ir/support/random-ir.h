/* Seeded random units of well-formed kernel IR, with hostile names and strings.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "check.h"
#include "ir/build.h"
#include "ir/text.h"
#include "ir/walk.h"
#include <string.h>

struct maker {
  struct ir_builder b;
  ir_list targets;
};

static inline uint64_t random_word(void) {
  uint64_t high = random_bits();
  return (high << 32 | random_bits()) >> random_below(64);
}

/* LEAST is 1 to leave out the zero byte. */
static inline char *random_bytes(size_t length, int least) {
  static const char awkward[] = "\"\\\n\r#{}_%@ x.";
  char *bytes = ir_alloc(length + 1);
  for (size_t i = 0; i < length; i++)
    bytes[i] = random_below(2) ? awkward[random_below(sizeof awkward - 1)]
                               : (char)(least + random_below(256 - least));
  return bytes;
}

static inline const char *random_text(void) {
  return random_below(4) ? random_bytes(random_below(6), 1) : NULL;
}

static inline enum ir_type random_type(void) {
  return IR_BOOL + random_below(IR_PTR);
}

static inline struct ir_location random_location(void) {
  static const char *const files[] = {NULL, "a.c", "we\"ird\n\xff.c"};
  return (struct ir_location){files[random_below(3)], random_below(3), random_below(3)};
}

/* A function starts with one variable of each type. */
static inline struct ir_var *variable_of(struct maker *m, enum ir_type type) {
  return m->b.function->vars.items[type - IR_BOOL];
}

static inline struct ir_expr *random_constant(enum ir_type type) {
  if (!ir_is_float(type))
    return ir_int(type, (int64_t)(random_below(2) ? random_word() : -random_word()));
  static const long double special[] = {
      0.0L, -0.0L,     INFINITY,   -INFINITY,   NAN,
      -NAN, 0x1p-149L, 0x1p-1074L, 0x1p-16445L, __builtin_nan("0x123")};
  if (random_below(2))
    return ir_float(type, special[random_below(COUNT(special))]);
  return ir_float(type, ldexpl((long double)random_word() / 3, random_below(200) - 120));
}

static inline struct ir_expr *random_expr(struct maker *m, enum ir_type type, int depth) {
  size_t length = random_below(8);
  switch (random_below(depth ? 7 : 3)) {
  case 0:
    return type == IR_PTR ? ir_string(random_bytes(length, 0), length) : random_constant(type);
  case 1:
    return type == IR_PTR ? ir_address_of(m->b.function->symbol) : random_constant(type);
  case 2:
    return ir_ref(variable_of(m, type));
  case 3:
    return ir_apply_unfolded(IR_CONVERT, type, random_expr(m, IR_I32, depth - 1), NULL, NULL);
  case 4:
    return ir_apply_unfolded(IR_SELECT, type, random_expr(m, IR_BOOL, depth - 1),
                             random_expr(m, type, depth - 1), random_expr(m, type, depth - 1));
  default:
    return ir_apply_unfolded(ir_is_float(type) ? IR_POW : IR_MIN, type,
                             random_expr(m, type, depth - 1), random_expr(m, type, depth - 1),
                             NULL);
  }
}

static inline struct ir_memory random_memory(struct maker *m) {
  return (struct ir_memory){random_expr(m, IR_PTR, 1), 1U << random_below(5), random_below(5) - 1,
                            random_below(2), random_below(2)};
}

static inline void add_random_facts(struct maker *m, struct ir_loop_facts *facts) {
  *facts = (struct ir_loop_facts){.has_directive = random_below(2),
                                  .promise = random_below(3),
                                  .levels = random_below(8),
                                  .parallel = random_below(2),
                                  .simd = random_below(2),
                                  .unroll = random_below(3)};
  while (!random_below(4)) {
    struct ir_reduction *reduction = IR_NEW(struct ir_reduction);
    *reduction = (struct ir_reduction){random_below(IR_REDUCE_LAST + 1),
                                       IR_F32,
                                       NULL,
                                       random_below(2),
                                       NULL,
                                       -random_below(9),
                                       random_below(9),
                                       0};
    reduction->count = random_below(2) ? random_expr(m, IR_I64, 0) : NULL;
    reduction->var = variable_of(m, reduction->count ? IR_PTR : IR_F32);
    IR_PUSH(facts->reductions, reduction);
  }
}

static inline void add_random_statements(struct maker m, ir_list *list, int depth);

static inline void add_random_compound(struct maker *m, enum ir_stmt_kind kind, int depth) {
  struct ir_stmt *stmt;
  if (kind == IR_FOR)
    stmt = ir_emit_for(&m->b, random_text(), random_expr(m, IR_I32, 1),
                       ir_let(&m->b, NULL, random_expr(m, IR_I32, 1)), NULL);
  else
    stmt = kind == IR_IF ? ir_emit_if(&m->b, random_expr(m, IR_BOOL, 1)) : ir_emit(&m->b, kind);
  if (ir_is_loop(stmt))
    add_random_facts(m, &stmt->loop.facts);
  struct maker inside = {m->b, ir_slice(m->targets, 0, m->targets.count)};
  if (kind == IR_IF)
    add_random_statements(inside, &stmt->orelse, depth - 1);
  else
    IR_PUSH(inside.targets, stmt);
  add_random_statements(inside, &stmt->body, depth - 1);
}

static inline void add_random_jump(struct maker *m, enum ir_stmt_kind kind) {
  if (!m->targets.count)
    return;
  struct ir_stmt *target = m->targets.items[random_below((int)m->targets.count)];
  ir_emit_jump(&m->b, ir_is_loop(target) ? kind : IR_BREAK, target);
}

static inline void add_random_simple(struct maker *m, enum ir_stmt_kind kind) {
  struct ir_stmt *stmt = ir_emit(&m->b, kind);
  enum ir_type type = kind == IR_ALLOC ? IR_PTR : kind == IR_ATOMIC ? IR_U32 : random_type();
  stmt->mode = random_below(3);
  if (kind == IR_ASSIGN || kind == IR_LOAD || kind == IR_ALLOC || kind == IR_CALL)
    stmt->dest = variable_of(m, type);
  if (kind == IR_ASSIGN) {
    stmt->value = random_expr(m, type, 2);
  } else if (kind == IR_LOAD) {
    stmt->load = random_memory(m);
  } else if (kind == IR_STORE) {
    stmt->store = (__typeof__(stmt->store)){random_memory(m), random_expr(m, type, 1)};
  } else if (kind == IR_COPY) {
    stmt->copy =
        (__typeof__(stmt->copy)){random_memory(m), random_memory(m), random_expr(m, IR_I64, 0)};
  } else if (kind == IR_FILL) {
    stmt->fill = (__typeof__(stmt->fill)){random_memory(m), random_expr(m, IR_U8, 0),
                                          random_expr(m, IR_I64, 0)};
  } else if (kind == IR_ATOMIC) {
    enum ir_atomic_op op = random_below(IR_ATOMIC_XOR + 1);
    stmt->atomic = (__typeof__(stmt->atomic)){
        op, type, random_memory(m), op == IR_ATOMIC_LOAD ? NULL : random_expr(m, type, 0),
        op == IR_ATOMIC_COMPARE_EXCHANGE ? random_expr(m, type, 0) : NULL};
  } else if (kind == IR_ALLOC) {
    stmt->alloc.bytes = random_below(2) ? random_expr(m, IR_I64, 0) : NULL;
    stmt->alloc.align = 8;
  } else if (kind == IR_CALL) {
    stmt->call.callee = m->b.function->symbol;
    while (random_below(2))
      IR_PUSH(stmt->call.args, random_expr(m, random_type(), 1));
  }
}

static inline void add_random_statements(struct maker m, ir_list *list, int depth) {
  m.b.list = list;
  for (int left = random_below(6); left > 0; left--) {
    enum ir_stmt_kind kind = random_below(3) ? random_below(IR_TRAP + 1) : IR_ASSIGN;
    m.b.at = random_location();
    if (depth && random_below(2))
      kind = IR_IF + random_below(4);
    if (kind == IR_BREAK || kind == IR_CONTINUE)
      add_random_jump(&m, kind);
    else if (kind < IR_IF || kind > IR_BLOCK)
      add_random_simple(&m, kind);
    else if (depth)
      add_random_compound(&m, kind, depth);
  }
}

static inline struct ir_function *add_random_function(struct ir_unit *unit) {
  const char *name = ir_format("%s%zu", random_bytes(random_below(4), 1), unit->symbols.count);
  struct ir_function *function = ir_add_function(unit, name, IR_FUNCTION_KERNEL, random_location());
  function->symbol->user_name = random_text();
  function->target = random_below(OFFRAMP_TARGET_COUNT);
  function->max_lanes = random_bits();
  for (enum ir_type type = IR_BOOL; type <= IR_PTR; type++) {
    struct ir_var *var =
        (random_below(2) ? ir_new_var : ir_new_param)(function, type, random_text());
    var->space = random_below(IR_SPACE_CONSTANT + 1);
    var->level = random_below(IR_LEVEL_GROUP + 1);
  }
  add_random_statements((struct maker){.b = {.unit = unit, .function = function}}, &function->body,
                        3);
  return function;
}

static inline struct ir_unit *random_unit_of_ir(void) {
  struct ir_unit *unit = IR_NEW(struct ir_unit);
  *unit =
      (struct ir_unit){.file = random_text(), .contract = random_below(2), .key = ~random_word()};
  for (unsigned id = 0; id < 2; id++) {
    struct ir_region *region = IR_NEW(struct ir_region);
    struct ir_argument *argument = IR_NEW(struct ir_argument);
    struct ir_image *image = IR_NEW(struct ir_image);
    *region = (struct ir_region){.id = id, .function = add_random_function(unit)};
    region->drivers[random_below(OFFRAMP_TARGET_COUNT)] = region->function->symbol;
    region->refusals[random_below(OFFRAMP_TARGET_COUNT)] = random_text();
    *argument =
        (struct ir_argument){.var = region->function->vars.items[id], .map = -1, .bytes = -1};
    IR_PUSH(region->arguments, argument);
    IR_PUSH(unit->regions, region);
    image->length = random_below(50);
    image->bytes = random_bytes(image->length, 0);
    IR_PUSH(unit->images, image);
    IR_PUSH(unit->table, region->function->symbol);
    ir_remark(unit, random_below(3), random_location(), random_text(), "%s", random_bytes(9, 1));
  }
  return unit;
}

static inline char *text_of(const struct ir_unit *unit, size_t *length) {
  char *text;
  FILE *out = open_memstream(&text, length);
  ir_print_unit(out, unit);
  CHECK(fclose(out) == 0);
  return text;
}
