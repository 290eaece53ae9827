/* The checked forms of regions and routines, which OFFRAMP_COMPARE runs: see offramp-check.h.
   SPDX-License-Identifier: GPL-3.0-or-later

   They are made from the code as it was lifted, so that they share no analysis with what they
   check. */
#include "kernelc/analyse/analyse.h"
#include "kernelc/analyse/intent.h"
#include "kernelc/schedule/arithmetic.h"
#include "kernelc/schedule/entry.h"
#include "kernelc/schedule/schedule.h"
#include "offramp-check.h"

struct checker {
  struct ir_expr *run, *frame;
  struct ir_expr *slots; /* of a routine */
  struct intent intent;
  bool has_floats;
  bool is_locked; /* between offramp_atomic_lock and offramp_atomic_unlock */
};

static void give_up(struct ir_builder *b, const struct checker *c, const struct ir_stmt *stmt,
                    const char *why) {
  ir_emit_library_call(b, IR_VOID, "offramp_check_give_up", c->run, ir_text(why), NULL);
  if (stmt->dest)
    ir_emit_assign(b, stmt->dest, ir_zero(stmt->dest->type));
}

static void excuse(struct ir_builder *b, const struct checker *c, const char *why) {
  ir_emit_library_call(b, IR_VOID, "offramp_check_unrepeatable", c->run, ir_text(why), NULL);
}

/* ---- Memory ---- */

static int64_t flags_of_type(const struct checker *c, enum ir_type type) {
  if (ir_is_float(type))
    return OFFRAMP_CHECK_FLOAT | (c->has_floats ? OFFRAMP_CHECK_SINGLE : 0);
  if (type == IR_PTR)
    return OFFRAMP_CHECK_POINTER;
  return ir_is_signed(type) ? OFFRAMP_CHECK_SIGNED : 0;
}

/* TYPE is IR_VOID for plain bytes. */
static struct ir_expr *access_word(const struct checker *c, struct ir_stmt *stmt,
                                   const struct ir_memory *memory, enum ir_type type) {
  int64_t flags = flags_of_type(c, type) | (memory->is_volatile ? OFFRAMP_CHECK_VOLATILE : 0);
  if (c->is_locked || (stmt->kind == IR_ATOMIC && !is_atomic_update(stmt)))
    flags |= OFFRAMP_CHECK_ATOMIC | OFFRAMP_CHECK_ORDERED;
  else if (stmt->kind == IR_ATOMIC || is_reduced(&c->intent, memory))
    flags |= OFFRAMP_CHECK_ATOMIC;
  if (stmt->kind == IR_LOAD && ir_set_has(c->intent.put_back, stmt->dest))
    flags |= OFFRAMP_CHECK_PUT_BACK;
  int64_t bytes = type == IR_VOID ? 0 : ir_type_bytes(type);
  return number(flags | bytes << OFFRAMP_CHECK_BYTES_SHIFT |
                (int64_t)stmt->at.line << OFFRAMP_CHECK_LINE_SHIFT);
}

static struct ir_expr *file_of(const struct ir_builder *b) {
  return ir_text(b->at.file ? b->at.file : b->unit->file);
}

/* Has STMT work on the frame in place of MEMORY. */
static void check_scalar(struct ir_builder *b, const struct checker *c, struct ir_stmt *stmt,
                         struct ir_memory *memory, enum ir_type type) {
  if (is_own_memory(&c->intent, memory->address)) {
    IR_PUSH(*b->list, stmt);
    return;
  }
  struct ir_expr *address = ir_let(b, NULL, memory->address),
                 *word = access_word(c, stmt, memory, type);
  bool is_atomic = stmt->kind == IR_ATOMIC;
  if (is_atomic ? stmt->atomic.op != IR_ATOMIC_STORE : stmt->kind == IR_LOAD)
    ir_emit_library_call(b, IR_VOID, "offramp_check_load", c->run, file_of(b), word, address, NULL);
  *memory = (struct ir_memory){.address = c->frame, .align = ir_type_bytes(type)};
  IR_PUSH(*b->list, stmt);
  if (is_atomic ? stmt->atomic.op != IR_ATOMIC_LOAD : stmt->kind == IR_STORE)
    ir_emit_library_call(b, IR_VOID, "offramp_check_store", c->run, file_of(b), word, address,
                         NULL);
}

static void check_bytes(struct ir_builder *b, const struct checker *c, struct ir_stmt *stmt) {
  if (stmt->kind == IR_FILL)
    ir_emit_library_call(b, IR_VOID, "offramp_check_fill", c->run, file_of(b),
                         access_word(c, stmt, &stmt->fill.to, IR_VOID), stmt->fill.to.address,
                         stmt->fill.byte, stmt->fill.bytes, NULL);
  else
    ir_emit_library_call(b, IR_VOID, "offramp_check_copy", c->run, file_of(b),
                         access_word(c, stmt, &stmt->copy.to, IR_VOID), stmt->copy.to.address,
                         stmt->copy.from.address, stmt->copy.bytes, NULL);
}

/* ---- Calls ---- */

static struct ir_expr *slot(struct ir_expr *slots, size_t index) {
  return ir_offset(slots, number((int64_t)index * OFFRAMP_CHECK_SLOT_BYTES));
}

static const char *checked_name(const struct ir_symbol *routine) {
  return ir_format(OFFRAMP_CHECKED_PREFIX "%s", routine->name);
}

static bool is_routine(const struct ir_function *function) {
  return function && function->kind == IR_FUNCTION_ROUTINE;
}

static void check_routine_call(struct ir_builder *b, const struct checker *c,
                               const struct ir_stmt *stmt) {
  ir_exprs args = stmt->call.args;
  struct ir_expr *slots = ir_emit_alloc(
      b, NULL, IR_SPACE_PRIVATE, number((int64_t)(args.count + 1) * OFFRAMP_CHECK_SLOT_BYTES),
      OFFRAMP_CHECK_SLOT_BYTES);
  for (size_t i = 0; i < args.count; i++)
    ir_emit_store(b, slot(slots, i + 1), args.items[i]);
  if (is_routine(ir_function_of(b->unit, stmt->call.callee))) {
    struct ir_stmt *call = ir_emit(b, IR_CALL);
    call->call.callee = ir_symbol_for(b->unit, checked_name(stmt->call.callee), IR_SYMBOL_FUNCTION);
    IR_PUSH(call->call.args, c->run);
    IR_PUSH(call->call.args, slots);
  } else {
    ir_emit_library_call(b, IR_VOID, "offramp_check_call", c->run, ir_text(stmt->call.callee->name),
                         slots, NULL);
  }
  if (stmt->dest)
    ir_emit_assign(b, stmt->dest, ir_emit_load(b, stmt->dest->type, slots));
}

static void check_heap_call(struct ir_builder *b, const struct checker *c,
                            const struct ir_stmt *stmt) {
  ir_exprs args = stmt->call.args;
  if (args.items[0]->type == IR_PTR) {
    ir_emit_library_call(b, IR_VOID, "offramp_check_free", c->run, args.items[0], NULL);
    return;
  }
  struct ir_expr *memory =
      ir_emit_library_call(b, IR_PTR, "offramp_check_calloc", c->run, wide(args.items[0]),
                           args.count > 1 ? wide(args.items[1]) : number(1), NULL);
  if (stmt->dest)
    ir_emit_assign(b, stmt->dest, memory);
}

/* The device makes the calls that have effects, so they are not made here as well. */
static void check_library_call(struct ir_builder *b, struct checker *c, struct ir_stmt *stmt) {
  switch (call_effect(&c->intent, stmt)) {
  case EFFECT_NONE:
    IR_PUSH(*b->list, stmt);
    return;
  case EFFECT_VARIES:
    excuse(b, c, ir_format("they may depend on %s", stmt->call.callee->name));
    IR_PUSH(*b->list, stmt);
    return;
  case EFFECT_REFUSAL:
    return give_up(b, c, stmt, stmt->call.args.items[0]->string.bytes);
  case EFFECT_OUTPUT:
    return;
  case EFFECT_HEAP:
    return check_heap_call(b, c, stmt);
  case EFFECT_LOCK:
    c->is_locked = !c->is_locked;
    return;
  case EFFECT_UNKNOWN:
    return give_up(b, c, stmt, ir_format("it calls %s", stmt->call.callee->name));
  }
}

/* ---- Statements ---- */

static void check_list(struct ir_builder b, struct checker *c, ir_list list);

static void check_loop(struct ir_builder *b, struct checker *c, struct ir_stmt *loop) {
  bool is_independent = is_promised_independent(loop);
  if (shows_threads(loop))
    excuse(b, c, "they may depend on the number and order of OpenMP's threads");
  ir_list body = loop->body;
  loop->body = (ir_list){0};
  loop->loop.facts = (struct ir_loop_facts){0};
  struct ir_builder inside = ir_inside(b, &loop->body);
  struct ir_expr *count =
      ir_offset(c->frame, number(offsetof(struct offramp_check_frame, iterations)));
  ir_emit_store(&inside, count, plus(ir_emit_load(&inside, IR_I64, count), number(1)));
  if (is_independent) {
    ir_emit_library_call(b, IR_VOID, "offramp_check_loop", c->run, number(loop->at.line), NULL);
    ir_emit_library_call(&inside, IR_VOID, "offramp_check_iteration", c->run, NULL);
  }
  check_list(inside, c, body);
  IR_PUSH(*b->list, loop);
  if (is_independent)
    ir_emit_library_call(b, IR_VOID, "offramp_check_loop_end", c->run, NULL);
}

static void check_inside(struct ir_builder *b, struct checker *c, struct ir_stmt *stmt) {
  ir_list body = stmt->body, orelse = stmt->orelse;
  stmt->body = stmt->orelse = (ir_list){0};
  check_list(ir_inside(b, &stmt->body), c, body);
  check_list(ir_inside(b, &stmt->orelse), c, orelse);
  IR_PUSH(*b->list, stmt);
}

static void check_statement(struct ir_builder *b, struct checker *c, struct ir_stmt *stmt) {
  switch (stmt->kind) {
  case IR_LOAD:
    return check_scalar(b, c, stmt, &stmt->load, stmt->dest->type);
  case IR_STORE:
    return check_scalar(b, c, stmt, &stmt->store.to, stmt->store.value->type);
  case IR_ATOMIC:
    return check_scalar(b, c, stmt, &stmt->atomic.memory, stmt->atomic.type);
  case IR_COPY:
  case IR_FILL:
    return check_bytes(b, c, stmt);
  case IR_ALLOC:
    IR_PUSH(*b->list, stmt);
    ir_emit_library_call(b, IR_VOID, "offramp_check_private", c->run, ir_ref(stmt->dest),
                         stmt->alloc.bytes, NULL);
    return;
  case IR_CALL:
    return stmt->call.callee->kind == IR_SYMBOL_LIBRARY ? check_library_call(b, c, stmt)
                                                        : check_routine_call(b, c, stmt);
  case IR_FOR:
  case IR_LOOP:
    return check_loop(b, c, stmt);
  case IR_TRAP:
    return give_up(b, c, stmt, "it traps");
  case IR_RETURN:
    if (stmt->value)
      ir_emit_store(b, c->slots, stmt->value);
    ir_emit(b, IR_RETURN);
    return;
  default:
    return check_inside(b, c, stmt);
  }
}

static void check_list(struct ir_builder b, struct checker *c, ir_list list) {
  IR_EACH (stmt, list) {
    b.at = stmt->at.line ? stmt->at : b.at;
    stmt->at = b.at;
    check_statement(&b, c, stmt);
  }
}

/* The checked form of FUNCTION's body, which this takes apart. */
static ir_list checked_body(struct ir_unit *unit, struct ir_function *function, struct checker c) {
  simplify_function(function);
  c.intent = intent_of(function);
  IR_EACH (var, function->vars)
    c.has_floats |= var->type == IR_F32;
  function->is_minor = true;
  ir_list body = {0};
  struct ir_builder b = {unit, function, &body, function->at};
  c.frame = ir_emit_library_call(&b, IR_PTR, "offramp_check_frame", c.run, NULL);
  check_list(b, &c, function->body);
  return body;
}

static void drop_function(struct ir_unit *unit, const struct ir_symbol *symbol) {
  ir_functions kept = {0};
  IR_EACH (function, unit->functions)
    if (function->symbol != symbol)
      IR_PUSH(kept, function);
  unit->functions = kept;
}

void check_region(struct ir_unit *unit, struct ir_region *region) {
  if (region->checked)
    drop_function(unit, region->checked);
  struct entry entry = entry_open(unit, region, region->checked ? "checked_gangs" : "checked");
  struct ir_function *function = entry.region->function;
  entry_close(&entry, checked_body(unit, function, (struct checker){.run = entry.run}), NULL);
  region->checked = function->symbol;
}

void check_routine(struct ir_unit *unit, const struct ir_function *routine) {
  struct ir_function *function =
      ir_add_function(unit, checked_name(routine->symbol), IR_FUNCTION_HOST, routine->at);
  struct checker c = {.run = ir_ref(ir_new_param(function, IR_PTR, "run"))};
  c.slots = ir_ref(ir_new_param(function, IR_PTR, "slots"));
  ir_copy_function(function, routine);
  ir_list body = checked_body(unit, function, c);

  function->body = (ir_list){0};
  struct ir_builder b = {unit, function, &function->body, routine->at};
  for (size_t i = 2; i < function->params.count; i++) {
    struct ir_var *param = function->params.items[i];
    ir_emit_assign(&b, param, ir_emit_load(&b, param->type, slot(c.slots, i - 1)));
  }
  function->params.count = 2;
  ir_append(&b, body);
}
