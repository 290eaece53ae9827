/* Infers where pointers point, and makes an instance of a routine for each kind of call.
   SPDX-License-Identifier: GPL-3.0-or-later

   OpenCL 1.2 needs one address space for every pointer.  CUDA needs none, but gains from knowing
   which memory is global.  Origins flow through assignments and calls, in any order, until
   nothing changes. */
#include "kernelc/emit/printer.h"

#include "ir/build.h"
#include "ir/walk.h"
#include <inttypes.h>
#include <string.h>

emit_origins space_origin(enum ir_space space) {
  return (emit_origins)1 << space;
}

emit_origins parameter_origin(size_t index) {
  size_t bit = ORIGIN_FIRST_PARAMETER + index;
  return bit < 64 ? (emit_origins)1 << bit : 0;
}

bool has_one_space(emit_origins origins) {
  return __builtin_popcountll(origins & ORIGIN_SPACES) <= 1;
}

enum ir_space space_from(emit_origins origins) {
  return origins & ORIGIN_SPACES ? (enum ir_space)__builtin_ctzll(origins) : IR_SPACE_GLOBAL;
}

enum ir_space space_of(const struct printer *p, const struct ir_expr *expr) {
  return space_from(origins_of(p->instance, expr));
}

enum ir_space allocation_space(const struct ir_stmt *alloc) {
  bool shared = alloc->dest && alloc->dest->space == IR_SPACE_SCRATCHPAD;
  return shared ? IR_SPACE_SCRATCHPAD : IR_SPACE_PRIVATE;
}

/* Of a pointer that comes from memory, from a number or from another unit. */
static emit_origins foreign_origin(const struct program *program) {
  return space_origin(is_cuda(program) ? IR_SPACE_UNKNOWN : IR_SPACE_GLOBAL);
}

static bool can_hold_address(enum ir_type type) {
  return type == IR_PTR || type == IR_I64 || type == IR_U64;
}

static emit_origins origins_of_application(const struct instance *instance,
                                           const struct ir_expr *expr) {
  emit_origins args[3] = {0};
  for (unsigned i = 0; i < ir_op_operands(expr->apply.op); i++)
    args[i] = origins_of(instance, expr->apply.args[i]);
  switch (expr->apply.op) {
  case IR_OFFSET:
    return args[0];
  case IR_SUB:
    return args[1] ? 0 : args[0]; /* the distance between two addresses is not one */
  default:
    return args[0] | args[1] | args[2];
  }
}

emit_origins origins_of(const struct instance *instance, const struct ir_expr *expr) {
  if (!can_hold_address(expr->type))
    return 0;
  switch (expr->kind) {
  case IR_STRING:
    return space_origin(IR_SPACE_CONSTANT);
  case IR_SYMBOL:
    return space_origin(IR_SPACE_GLOBAL);
  case IR_VAR:
    return instance->origins[expr->var->id];
  case IR_APPLY:
    return origins_of_application(instance, expr);
  default:
    return 0;
  }
}

static const struct ir_var *base_of(const struct ir_expr *address) {
  address = ir_without_offsets(address);
  return address->kind == IR_VAR ? address->var : NULL;
}

emit_origins *contents_at(const struct instance *instance, const struct ir_expr *address) {
  const struct ir_var *base = base_of(address);
  return base ? instance->contents[base->id] : NULL;
}

static void find_plain_allocations(struct instance *instance, ir_list statements) {
  size_t count = instance->function->vars.count;
  unsigned *accesses = ir_alloc(count * sizeof *accesses);
  IR_EACH (stmt, statements) {
    if (stmt->kind != IR_LOAD && stmt->kind != IR_STORE)
      continue;
    const struct ir_var *base =
        base_of(stmt->kind == IR_LOAD ? stmt->load.address : stmt->store.to.address);
    if (base)
      accesses[base->id]++;
  }
  instance->contents = ir_alloc(count * sizeof(emit_origins *));
  /* Every allocation with no size is the same memory. */
  IR_EACH (stmt, statements)
    if (stmt->kind == IR_ALLOC && stmt->alloc.bytes && stmt->dest &&
        stmt->dest->definition == stmt && accesses[stmt->dest->id] == stmt->dest->reads)
      instance->contents[stmt->dest->id] = IR_NEW(emit_origins);
}

static emit_origins origins_of_call(struct instance *caller, const struct ir_stmt *call) {
  struct instance *callee = callee_instance(caller, call);
  if (callee && !is_cuda(caller->program))
    return callee->result;
  if (call->dest->type != IR_PTR)
    return 0;
  /* A library function that returns a pointer either allocates or points into its argument. */
  if (call->call.callee->kind == IR_SYMBOL_LIBRARY)
    IR_EACH (argument, call->call.args)
      if (argument->type == IR_PTR)
        return origins_of(caller, argument);
  return foreign_origin(caller->program);
}

static emit_origins origins_assigned(struct instance *instance, const struct ir_stmt *stmt) {
  if (stmt->kind == IR_LOAD && contents_at(instance, stmt->load.address))
    return can_hold_address(stmt->dest->type) ? *contents_at(instance, stmt->load.address) : 0;
  switch (stmt->kind) {
  case IR_ASSIGN:
    return origins_of(instance, stmt->value);
  case IR_FOR:
    return origins_of(instance, stmt->loop.lower);
  case IR_ALLOC:
    return space_origin(allocation_space(stmt));
  case IR_CALL:
    return origins_of_call(instance, stmt);
  default:
    return stmt->dest->type == IR_PTR ? foreign_origin(instance->program) : 0;
  }
}

static bool widen(emit_origins *origins, emit_origins more) {
  bool grows = more & ~*origins;
  *origins |= more;
  return grows;
}

static void propagate(struct instance *instance, ir_list statements) {
  for (bool changed = true; changed;) {
    changed = false;
    IR_EACH (stmt, statements)
      if (stmt->dest)
        changed |= widen(&instance->origins[stmt->dest->id], origins_assigned(instance, stmt));
      else if (stmt->kind == IR_STORE && contents_at(instance, stmt->store.to.address))
        changed |= widen(contents_at(instance, stmt->store.to.address),
                         origins_of(instance, stmt->store.value));
      else if (stmt->kind == IR_RETURN && stmt->value)
        widen(&instance->result, origins_of(instance, stmt->value));
  }
}

static bool makes_pointer_from_number(const struct instance *instance, const struct ir_expr *expr) {
  if (expr->kind != IR_APPLY || expr->type != IR_PTR)
    return false;
  if (expr->apply.op == IR_CONVERT || expr->apply.op == IR_BITCAST)
    return !origins_of(instance, expr);
  for (unsigned i = 0; i < ir_op_operands(expr->apply.op); i++)
    if (makes_pointer_from_number(instance, expr->apply.args[i]))
      return true;
  return false;
}

static bool assigns_number_to_pointer(struct instance *instance, const struct ir_stmt *stmt) {
  if (stmt->kind == IR_ASSIGN)
    return makes_pointer_from_number(instance, stmt->value);
  return stmt->kind == IR_LOAD && stmt->dest && stmt->dest->type == IR_PTR &&
         !origins_assigned(instance, stmt);
}

/* Only once nothing more flows is it known that a number was never a pointer here. */
static void infer_origins(struct instance *instance) {
  ir_list statements = ir_flatten(instance->function->body);
  find_plain_allocations(instance, statements);
  propagate(instance, statements);
  IR_EACH (stmt, statements)
    if (assigns_number_to_pointer(instance, stmt))
      widen(&instance->origins[stmt->dest->id], foreign_origin(instance->program));
  propagate(instance, statements);
}

/* The origins of whatever STMT may write through, read while others write, or let escape. */
static emit_origins origins_disturbed(const struct instance *instance, struct ir_stmt *stmt) {
  switch (stmt->kind) {
  case IR_LOAD:
    return stmt->load.read_only ? 0 : origins_of(instance, stmt->load.address);
  case IR_COPY:
    return origins_of(instance, stmt->copy.to.address) |
           (stmt->copy.from.read_only ? 0 : origins_of(instance, stmt->copy.from.address));
  case IR_STORE:
  case IR_FILL:
  case IR_ATOMIC:
  case IR_CALL: {
    emit_origins origins = 0;
    IR_EACH (slot, ir_operands(stmt))
      origins |= origins_of(instance, *slot);
    return origins;
  }
  default:
    return 0;
  }
}

static struct instance *new_instance(struct program *program, struct ir_function *function,
                                     emit_origins *arguments) {
  struct instance *instance = IR_NEW(struct instance);
  instance->program = program;
  instance->function = function;
  instance->arguments = arguments;
  instance->origins = ir_alloc(function->vars.count * sizeof(emit_origins));
  for (size_t i = 0; i < function->params.count; i++)
    instance->origins[function->params.items[i]->id] = arguments[i];
  IR_PUSH(program->instances, instance);
  ir_index(function);
  infer_origins(instance);
  return instance;
}

static emit_origins *no_arguments(const struct ir_function *function) {
  return ir_alloc(function->params.count * sizeof(emit_origins));
}

struct instance *kernel_instance(struct program *program, struct ir_function *kernel) {
  emit_origins *arguments = no_arguments(kernel), pointers = 0;
  for (size_t i = 0; i < kernel->params.count; i++)
    if (kernel->params.items[i]->type == IR_PTR) {
      arguments[i] = space_origin(IR_SPACE_GLOBAL) | parameter_origin(i);
      pointers |= parameter_origin(i);
    }
  struct instance *instance = new_instance(program, kernel, arguments);
  instance->name = text_identifier(kernel->symbol->name);
  instance->unchanged = pointers;
  IR_EACH (stmt, ir_flatten(kernel->body))
    instance->unchanged &= ~origins_disturbed(instance, stmt);
  return instance;
}

static struct instance *routine_instance(struct program *program, struct ir_function *routine,
                                         emit_origins *arguments) {
  IR_EACH (instance, program->instances)
    if (instance->function == routine &&
        !memcmp(instance->arguments, arguments, routine->params.count * sizeof *arguments))
      return instance;
  const char *name = ir_format("routine%zu_%s_%016" PRIx64, program->instances.count,
                               text_identifier(routine->symbol->name), program->unit->key);
  struct instance *instance = new_instance(program, routine, arguments);
  instance->name = name;
  return instance;
}

struct instance *exported_instance(struct program *program, struct ir_function *routine) {
  emit_origins *arguments = no_arguments(routine);
  for (size_t i = 0; i < routine->params.count; i++)
    if (routine->params.items[i]->type == IR_PTR)
      arguments[i] = foreign_origin(program);
  return routine_instance(program, routine, arguments);
}

struct instance *callee_instance(struct instance *caller, const struct ir_stmt *call) {
  struct program *program = caller->program;
  struct ir_function *routine = ir_function_of(program->unit, call->call.callee);
  if (!routine)
    return NULL;
  if (is_cuda(program))
    return exported_instance(program, routine);
  emit_origins *arguments = no_arguments(routine);
  for (size_t i = 0; i < routine->params.count && i < call->call.args.count; i++)
    arguments[i] = origins_of(caller, call->call.args.items[i]) & ORIGIN_SPACES;
  return routine_instance(program, routine, arguments);
}
