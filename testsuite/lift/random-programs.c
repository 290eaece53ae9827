/* Structuring, simplifying and normalising keep the meaning of random programs.
   SPDX-License-Identifier: GPL-3.0-or-later */
/* { dg-do unit } */
#include "check.h"
#include "ir/text.h"
#include "kernelc/analyse/analyse.h"
#include "support/interpreter.h"

#ifndef PROGRAMS
#define PROGRAMS 1000
#endif
enum { INPUTS = 6, SLOTS = 4, FUEL = 1500 };

static const enum ir_type counter_types[] = {IR_I32, IR_I32, IR_I32, IR_I64, IR_U32,
                                             IR_U64, IR_I8,  IR_U8,  IR_I16, IR_PTR};
static const enum ir_type slot_types[SLOTS] = {IR_U32, IR_I32, IR_U64, IR_U8};

#define PICK(array) (array)[random_below(COUNT(array))]

/* Makes code as lifting does: the user's variables are slots, which get a new variable for each
   assignment, and a PHI variable wherever paths meet. */
struct state {
  struct ir_expr *slots[SLOTS];
  struct ir_expr *counter; /* of the innermost loop, or a parameter */
};

struct exit {
  struct ir_stmt *target;
  struct state phis;
  const struct exit *outer;
};

static struct ir_function *function;
enum { P, Q, MAYBE_NULL, N, M, WIDE, PARAMETERS };

static struct ir_expr *parameter(int number) {
  return ir_ref(function->params.items[number]);
}

static struct ir_builder start_function(void) {
  struct ir_unit *unit = IR_NEW(struct ir_unit);
  function = ir_add_function(unit, "f", IR_FUNCTION_ROUTINE, (struct ir_location){"f.c", 1, 1});
  for (int i = 0; i < PARAMETERS; i++)
    ir_new_param(function, i < N ? IR_PTR : i < WIDE ? IR_I32 : IR_I64, NULL);
  return (struct ir_builder){unit, function, &function->body, function->at};
}

static struct ir_expr *as(struct ir_builder *b, enum ir_type type, struct ir_expr *value) {
  return ir_let(b, NULL, ir_convert(type, value));
}

static struct ir_expr *operand(struct ir_builder *b, const struct state *s, enum ir_type type) {
  switch (random_below(8)) {
  case 0:
    return ir_int(type, random_below(9) - 2);
  case 1:
  case 2:
    return as(b, type, parameter(N + random_below(2)));
  case 3: {
    struct ir_expr *address = ir_binary_int(IR_OFFSET, parameter(random_below(3)), random_below(3));
    return as(b, type, ir_emit_load(b, IR_U8, address));
  }
  case 4:
  case 5:
    return as(b, type, s->counter);
  default:
    return as(b, type, PICK(s->slots));
  }
}

static struct ir_expr *computed(struct ir_builder *b, const struct state *s, enum ir_type type) {
  static const enum ir_op ops[] = {IR_ADD, IR_ADD, IR_SUB, IR_MUL, IR_XOR, IR_MIN, IR_DIV};
  struct ir_expr *first = operand(b, s, type), *second = operand(b, s, type);
  return ir_let(b, NULL, ir_binary(PICK(ops), first, second));
}

static struct ir_expr *condition(struct ir_builder *b, const struct state *s) {
  struct ir_expr *first = operand(b, s, IR_I32), *second = operand(b, s, IR_I32);
  return ir_binary(IR_EQ + random_below(6), first, second);
}

static struct state new_phis(const struct state *s) {
  struct state phis = *s;
  for (int i = 0; i < SLOTS; i++)
    phis.slots[i] = ir_ref(ir_new_var(function, slot_types[i], NULL));
  return phis;
}

static void pass_to(struct ir_builder *b, const struct state *phis, struct state s) {
  for (int i = 0; i < SLOTS; i++)
    s.slots[i] = ir_let(b, NULL, s.slots[i]);
  for (int i = 0; i < SLOTS; i++)
    ir_emit_assign(b, phis->slots[i]->var, s.slots[i]);
}

static void leave_if(struct ir_builder *b, struct ir_expr *test, const struct state *s,
                     const struct exit *exit) {
  struct ir_builder arm = ir_inside(b, &ir_emit_if(b, test)->body);
  pass_to(&arm, &exit->phis, *s);
  ir_emit_jump(&arm, IR_BREAK, exit->target);
}

static void statements(struct ir_builder *b, struct state *s, const struct exit *exits, int depth);

static struct ir_expr *loop_limit(struct ir_builder *b, const struct state *s, enum ir_type type) {
  if (type == IR_PTR)
    return ir_let(b, NULL, ir_offset(parameter(P), operand(b, s, IR_I32)));
  if (random_below(6))
    return operand(b, s, type);
  if (random_below(2))
    return as(b, type, parameter(WIDE));
  uint64_t edge = (uint64_t)ir_is_signed(type) << (8 * ir_type_bytes(type) - 1);
  return ir_int(type, (int64_t)(edge + (uint64_t)random_below(9) - 5));
}

static struct ir_expr *stepped(struct ir_builder *b, struct ir_expr *value, struct ir_expr *step) {
  enum ir_type type = value->type;
  if (type == IR_PTR)
    return ir_let(b, NULL, ir_offset(value, step));
  if (ir_type_bytes(type) < 4 || !random_below(6))
    type = random_below(2) ? ir_integer_type(ir_type_bytes(type), false) : IR_I64;
  struct ir_expr *wide = as(b, type, value), *amount = as(b, type, step);
  return as(b, value->type, ir_let(b, NULL, ir_binary(IR_ADD, wide, amount)));
}

static void store(struct ir_builder *b, const struct state *s);

static void loop(struct ir_builder *b, struct state *s, const struct exit *exits, int depth) {
  static const int paces[] = {1, 1, 1, 1, 2, 3};
  static const enum ir_op up[] = {IR_LT, IR_LT, IR_LE, IR_NE},
                          down[] = {IR_GT, IR_GE, IR_NE, IR_LT};
  enum ir_type type = PICK(counter_types), compared = type;
  if (type != IR_PTR && !random_below(4))
    compared = counter_types[random_below(6)];
  bool is_upward = random_below(3);
  struct state outside = *s, head = new_phis(s);
  struct ir_var *counter = ir_new_var(function, type, NULL);
  ir_emit_assign(b, counter,
                 random_below(2) || type == IR_PTR ? loop_limit(b, s, type) : ir_zero(type));
  pass_to(b, &head, *s);

  struct exit exit = {ir_emit(b, IR_LOOP), new_phis(s), exits};
  struct ir_builder body = ir_inside(b, &exit.target->body);
  *s = head;
  s->counter = ir_ref(counter);
  struct ir_expr *tested = s->counter;
  if (!random_below(6))
    tested = stepped(&body, tested, ir_int(IR_I32, random_below(3) - 1));
  tested = as(&body, compared, tested);
  struct ir_expr *bound = loop_limit(&body, &outside, compared);
  leave_if(&body, ir_negate(ir_binary(is_upward ? PICK(up) : PICK(down), tested, bound)), s, &exit);
  statements(&body, s, &exit, depth - 1);
  struct ir_expr *step = random_below(8) ? ir_int(IR_I32, PICK(paces)) : parameter(M);
  struct ir_stmt *tail = ir_emit(&body, IR_BLOCK);
  struct ir_builder in_tail = ir_inside(&body, &tail->body);
  struct ir_expr *next = stepped(&in_tail, s->counter, is_upward ? step : ir_unary(IR_NEG, step));
  for (int left = random_below(4); left > 1; left--) {
    struct ir_builder outer = ir_inside(b, &ir_emit_if(&in_tail, condition(&in_tail, s))->body);
    struct ir_builder inner = ir_inside(b, &ir_emit_if(&outer, condition(&outer, s))->body);
    ir_emit_jump(&inner, IR_BREAK, tail);
    store(&in_tail, s);
  }
  pass_to(&body, &head, *s);
  ir_emit_assign(&body, counter, next);

  *s = exit.phis;
  s->counter = outside.counter;
  if (!random_below(3))
    s->slots[2] = as(b, IR_U64, ir_ref(counter));
}

static void branch(struct ir_builder *b, struct state *s, const struct exit *exits, int depth) {
  struct ir_stmt *choice = ir_emit_if(b, condition(b, s));
  struct state phis = new_phis(s);
  for (int i = 0; i < 2; i++) {
    struct state own = *s;
    struct ir_builder arm = ir_inside(b, i ? &choice->orelse : &choice->body);
    if (!i || random_below(2))
      statements(&arm, &own, exits, depth - 1);
    pass_to(&arm, &phis, own);
  }
  *s = phis;
}

static void block(struct ir_builder *b, struct state *s, const struct exit *exits, int depth) {
  struct exit exit = {ir_emit(b, IR_BLOCK), new_phis(s), exits};
  struct ir_builder body = ir_inside(b, &exit.target->body);
  statements(&body, s, &exit, depth - 1);
  pass_to(&body, &exit.phis, *s);
  *s = exit.phis;
}

static void store(struct ir_builder *b, const struct state *s) {
  struct ir_expr *index = ir_binary_int(IR_AND, operand(b, s, IR_I64), 31);
  struct ir_expr *address = ir_offset(parameter(random_below(2)), index);
  ir_emit_store(b, address, ir_binary_int(IR_AND, operand(b, s, IR_U8), 7));
}

static void statement(struct ir_builder *b, struct state *s, const struct exit *exits, int depth) {
  int slot = random_below(SLOTS), kind = random_below(depth ? 12 : 7);
  if (kind < 2)
    s->slots[slot] = computed(b, s, slot_types[slot]);
  else if (kind < 4)
    s->slots[slot] = stepped(b, s->slots[slot], operand(b, s, IR_I32));
  else if (kind == 4)
    s->slots[slot] = operand(b, s, slot_types[slot]);
  else if (kind == 5 || (kind == 6 && !exits))
    store(b, s);
  else if (kind == 6)
    leave_if(b, condition(b, s), s, exits->outer && random_below(2) ? exits->outer : exits);
  else
    (kind < 10 ? loop : kind == 10 ? branch : block)(b, s, exits, depth);
}

static void statements(struct ir_builder *b, struct state *s, const struct exit *exits, int depth) {
  for (int left = 1 + random_below(3); left; left--)
    statement(b, s, exits, depth);
}

static void store_results(struct ir_builder *b, const struct state *s) {
  for (int i = 0; i < SLOTS; i++)
    if (random_below(4))
      ir_emit_store(b, ir_binary_int(IR_OFFSET, parameter(P), 128 + 8 * i), s->slots[i]);
}

static struct state first_state(void) {
  struct state s = {.counter = parameter(N)};
  for (int i = 0; i < SLOTS; i++)
    s.slots[i] = ir_int(slot_types[i], random_below(4));
  return s;
}

static struct ir_node *nested_program(void) {
  struct ir_builder b = start_function();
  struct ir_node *node = IR_NEW(struct ir_node);
  b.list = &node->body;
  struct state s = first_state();
  loop(&b, &s, NULL, 1 + random_below(3));
  store_results(&b, &s);
  return node;
}

/* Any graph, irreducible ones too, over variables that every node assigns. */
static struct ir_node *tangled_program(void) {
  struct ir_builder b = start_function();
  int count = 3 + random_below(10);
  struct ir_node *nodes = ir_alloc((size_t)count * sizeof *nodes);
  struct state first = first_state(), shared = new_phis(&first);
  for (int i = 0; i < count; i++) {
    struct state s = i ? shared : first;
    b.list = &nodes[i].body;
    if (i == count - 1) {
      store_results(&b, &s);
      break;
    }
    if (random_below(3))
      statements(&b, &s, NULL, 0);
    if (!i || nodes[i].body.count)
      pass_to(&b, &shared, s);
    nodes[i].next[0] = &nodes[random_below(3) ? i + 1 : i + 1 + random_below(count - i - 1)];
    if (random_below(4)) {
      nodes[i].condition = condition(&b, &shared);
      nodes[i].next[1] = &nodes[1 + random_below(count - 1)];
    }
  }
  return nodes;
}

struct trial {
  struct value parameters[PARAMETERS];
  unsigned char before[MEMORY_BYTES], after[MEMORY_BYTES];
  bool is_valid;
};

static struct machine machine;

static void load_machine(const struct trial *trial, long fuel) {
  CHECK(function->vars.count <= MOST_VARIABLES);
  memset(machine.variables, 0, function->vars.count * sizeof(struct value));
  memcpy(machine.variables, trial->parameters, sizeof trial->parameters);
  memcpy(machine.memory, trial->before, MEMORY_BYTES);
  machine.fuel = fuel;
  machine.stopped = NULL;
  machine.jump = NULL;
}

static void make_trial(struct trial *trial, const struct ir_node *program) {
  static const int64_t wide[] = {INT32_MAX, INT32_MIN, INT64_MAX, INT64_MIN, UINT32_MAX, -1, 260};
  int64_t values[PARAMETERS] = {MEMORY_START + 64, MEMORY_START + 64 * random_below(2)};
  values[MAYBE_NULL] = random_below(3) ? MEMORY_START + 256 : 0;
  values[N] = random_below(8) - 1;
  values[M] = random_below(5) - 1;
  values[WIDE] = PICK(wide);
  for (int i = 0; i < PARAMETERS; i++)
    trial->parameters[i] = (struct value){values[i], true};
  FILL(i, MEMORY_BYTES, trial->before, (unsigned char)random_below(7));
  load_machine(trial, FUEL);
  machine.is_strict = true;
  run_graph(&machine, program);
  machine.is_strict = false;
  trial->is_valid = !machine.stopped;
  memcpy(trial->after, machine.memory, MEMORY_BYTES);
}

static void check_stage(const struct trial *trials, const char *stage, const char *input) {
  const char *problem = ir_verify(function);
  for (const struct trial *trial = trials; !problem && trial < trials + INPUTS; trial++) {
    if (!trial->is_valid)
      continue;
    load_machine(trial, 20 * FUEL);
    run_list(&machine, function->body);
    problem = memcmp(machine.memory, trial->after, MEMORY_BYTES) ? "wrong result" : NULL;
    problem = machine.stopped ? machine.stopped : problem;
    for (int i = 0; problem && i < PARAMETERS; i++)
      fprintf(stderr, "parameter %d = %ld\n", i, (long)trial->parameters[i].number);
  }
  if (!problem)
    return;
  fputs(input, stderr);
  ir_print_function(stderr, function);
  fprintf(stderr, "%s after %s\n", problem, stage);
  exit(EXIT_FAILURE);
}

static void check_pass(const struct trial *trials, bool normalise) {
  char *input;
  size_t length;
  FILE *text = open_memstream(&input, &length);
  ir_print_function(text, function);
  fclose(text);
  if (normalise)
    normalise_function(function, NULL);
  else
    simplify_function(function);
  check_stage(trials, normalise ? "normalising" : "simplifying", input);
  free(input);
}

int main(void) {
  long valid = 0, counted = 0;
  for (int number = 0; number < PROGRAMS; number++) {
    struct ir_node *program = number % 4 ? nested_program() : tangled_program();
    struct trial trials[INPUTS];
    for (int i = 0; i < INPUTS; i++) {
      make_trial(&trials[i], program);
      valid += trials[i].is_valid;
    }
    ir_structure(function, program);
    check_stage(trials, "structuring", "");
    /* The last time, the input has FORs and variables with many assignments. */
    for (int pass = 0; pass < 3; pass++)
      check_pass(trials, pass > 0);
    IR_EACH (stmt, ir_flatten(function->body))
      counted += stmt->kind == IR_FOR;
  }
  printf("%ld valid runs, %ld counted loops\n", valid, counted);
  CHECK(valid > PROGRAMS * INPUTS / 3);
  CHECK(counted > PROGRAMS / 4);
}
