/* The C printer's state, shared by its parts.
   SPDX-License-Identifier: GPL-3.0-or-later

   Printing a function is also how it is checked: whatever a target cannot express is noted as a
   refusal on the way, and the text is then not used. */
#ifndef OFFRAMP_EMIT_PRINTER_H
#define OFFRAMP_EMIT_PRINTER_H

#include "ir/ir.h"
#include "kernelc/emit/text.h"

/* What a value may point into, as a set of bits: 1 << space for each ir_space, and above those one
   for each of a kernel's first parameters.  Integers made from pointers have origins too. */
typedef uint64_t emit_origins;
enum { ORIGIN_SPACES = 0xff, ORIGIN_FIRST_PARAMETER = 8 };

struct refusal {
  const char *reason; /* null: none */
  struct ir_location at;
};

/* A function as printed.  On OpenCL, a routine has one for each combination of argument spaces. */
struct instance {
  struct program *program;
  struct ir_function *function;
  const char *name;
  emit_origins *arguments; /* by parameter */
  emit_origins *origins;   /* by variable */
  emit_origins **contents; /* by variable; see contents_at */
  emit_origins result;
  emit_origins unchanged; /* the parameters through which only read-only memory is reached */
  enum { INSTANCE_UNPRINTED, INSTANCE_PRINTING, INSTANCE_PRINTED } state;
  const char *heading;
  emit_text body;
  /* Both include those of its callees. */
  unsigned needs;
  struct refusal refusal;
  IR_VEC(struct instance *) callers;
};

/* Everything printed for one target. */
struct program {
  struct ir_unit *unit;
  enum offramp_target target;
  const char *source_folder; /* as in emit_options */
  IR_VEC(struct instance *) instances;
  ir_exprs strings;
  emit_names imports; /* their prototypes */
  bool has_deep_stack, has_int128;
};

struct printer {
  struct program *program;
  struct instance *instance;
  struct ir_function *function;
  emit_text *out;
  int depth;
  struct ir_location at;
  struct ir_stmt **declared_at; /* by variable; null for the top of the function */
  IR_VEC(struct label *) labels;
  ir_list allocations;
  IR_VEC(struct ir_symbol *) globals;
  bool calls_imports;
  /* An OpenCL lane that aborts must still come to its group's barriers.  So in a kernel that has
     some it skips only the stretch between them that it is in. */
  bool among_barriers, aborted;
  unsigned stretch; /* counts from 1 */
};

static inline bool is_cuda(const struct program *program) {
  return program->target == OFFRAMP_TARGET_CUDA;
}

/* spaces.c */
struct instance *kernel_instance(struct program *program, struct ir_function *kernel);
/* The one that other units call. */
struct instance *exported_instance(struct program *program, struct ir_function *routine);
/* Null unless CALL's callee is a routine of this unit. */
struct instance *callee_instance(struct instance *caller, const struct ir_stmt *call);
emit_origins origins_of(const struct instance *instance, const struct ir_expr *expr);
/* The origins of all that is stored at ADDRESS, if that lies in an allocation which is only loaded
   and stored directly; otherwise null. */
emit_origins *contents_at(const struct instance *instance, const struct ir_expr *address);
emit_origins parameter_origin(size_t index);
emit_origins space_origin(enum ir_space space);
bool has_one_space(emit_origins origins);
/* The space to print a pointer in.  A pointer that is only ever null counts as global. */
enum ir_space space_from(emit_origins origins);
enum ir_space space_of(const struct printer *p, const struct ir_expr *expr);
enum ir_space allocation_space(const struct ir_stmt *alloc);

/* printer.c */
void print_line(struct printer *p, const char *format, ...) __attribute__((format(printf, 2, 3)));
void refuse(struct printer *p, const char *format, ...) __attribute__((format(printf, 2, 3)));
void set_refusal(struct instance *instance, struct refusal refusal); /* unless it has one */
void require_type(struct printer *p, enum ir_type type); /* notes what it asks of the device */
const char *type_name(struct printer *p, enum ir_type type);
const char *space_name(const struct printer *p, enum ir_space space);
const char *pointer_to(const struct printer *p, const char *type, enum ir_space space);
/* A type, then NAME.  SPACE matters for a pointer only. */
const char *declaration(struct printer *p, enum ir_type type, enum ir_space space,
                        const char *name);
const char *variable_name(const struct ir_var *var);
const char *variable_declaration(struct printer *p, const struct ir_var *var);
/* What stands left of `=` in STMT: its variable, declared if this is the place. */
const char *destination(struct printer *p, const struct ir_stmt *stmt);
/* Assigns VALUE to STMT's variable, or only evaluates it if there is none. */
void print_result(struct printer *p, const struct ir_stmt *stmt, const char *value);

/* expression.c */
const char *expression(struct printer *p, struct ir_expr *expr);
const char *operand(struct printer *p, struct ir_expr *expr); /* in parentheses if it needs them */
/* EXPR, as a pointer into SPACE if it is a pointer. */
const char *expression_in(struct printer *p, struct ir_expr *expr, enum ir_space space);
const char *pointer_cast(struct printer *p, enum ir_space space, const char *value);
const char *converted(struct printer *p, struct ir_expr *expr, enum ir_type type);
/* The bits of VALUE in another type of that size.  A pointer result is global. */
const char *reinterpreted(struct printer *p, const char *value, enum ir_type from, enum ir_type to);
/* What EXPR's variable is always assigned, if that is known; otherwise EXPR. */
struct ir_expr *resolved(struct ir_expr *expr);
const char *string_name(const struct program *program, size_t index);
const char *global_name(const struct ir_symbol *symbol, size_t index);

/* memory.c */
void print_load(struct printer *p, struct ir_stmt *stmt);
void print_store(struct printer *p, struct ir_stmt *stmt);
void print_copy(struct printer *p, struct ir_stmt *stmt);
void print_fill(struct printer *p, struct ir_stmt *stmt);
void print_atomic(struct printer *p, struct ir_stmt *stmt);
void print_alloc(struct printer *p, struct ir_stmt *stmt);
/* Declares the memory of the allocations that LOOP owns; null stands for the function. */
void print_storage(struct printer *p, const struct ir_stmt *loop);

/* call.c, format.c */
void print_call(struct printer *p, struct ir_stmt *stmt);
/* What every routine takes first. */
const char *hidden_parameters(const struct program *program);
const char *hidden_arguments(const struct printer *p, bool can_abort);
/* Between units: a routine's name, and the place through which its result comes back. */
const char *linked_name(const struct ir_symbol *routine);
const char *linked_result(struct printer *p, enum ir_type type);
const char *literal_string(struct ir_expr *expr); /* null if EXPR is not one */
void print_formatted(struct printer *p, const char *format, ir_exprs values);

/* statement.c */
void print_list(struct printer *p, ir_list list);
void print_abort(struct printer *p, const char *cause);
void print_abort_check(struct printer *p); /* after a call that can abort */

/* function.c */
void print_instance(struct instance *instance);
/* Why other units cannot call ROUTINE, a printed instance; null if they can. */
const char *export_refusal(const struct instance *routine);
/* The function through which other units call ROUTINE, an exported instance. */
const char *export_definition(struct instance *routine);
/* TEXT, left out where the device lacks one of NEEDS. */
const char *guarded(const struct program *program, unsigned needs, const char *text,
                    const char *otherwise);

/* How line information names FILE. */
const char *source_path(const struct program *program, const char *file);

#endif
