/* Prints calls: to this unit's routines, to those of other units and to the C library.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/emit/printer.h"

#include "ir/build.h"
#include "ir/team.h"
#include "kernelc/emit/prelude.h"
#include "openacc.h"
#include <string.h>

const char *linked_name(const struct ir_symbol *routine) {
  return ir_format("linked_%s_", text_identifier(routine->name));
}

const char *hidden_parameters(const struct program *program) {
  return is_cuda(program) ? "char *context" : "global char *context, global u32 *failure";
}

const char *hidden_arguments(const struct printer *p, bool can_abort) {
  const char *context = "context";
  if (p->function->kind == IR_FUNCTION_KERNEL)
    context = p->function->context ? variable_name(p->function->context) : "0";
  return is_cuda(p->program) ? context : ir_format("%s, %s", context, can_abort ? "failure" : "0");
}

/* A routine that returns only null gives a global pointer, wherever its caller wants one. */
static void print_call_result(struct printer *p, struct ir_stmt *stmt, const char *value,
                              enum ir_space space) {
  if (stmt->dest && stmt->dest->type == IR_PTR) {
    enum ir_space wanted = space_from(p->instance->origins[stmt->dest->id]);
    if (!is_cuda(p->program) && wanted != space)
      value = pointer_cast(p, wanted, ir_format("(u64)%s", value));
  }
  print_result(p, stmt, value);
}

static void print_routine_call(struct printer *p, struct ir_stmt *stmt, struct instance *callee) {
  if (callee->state == INSTANCE_PRINTING) {
    p->program->has_deep_stack = true;
    if (!is_cuda(p->program))
      refuse(p, "'%s' is recursive", ir_symbol_title(stmt->call.callee));
  }
  print_instance(callee);
  p->instance->needs |= callee->needs;
  IR_PUSH(callee->callers, p->instance);
  if (callee->refusal.reason)
    set_refusal(p->instance, callee->refusal);
  if (stmt->call.args.count != callee->function->params.count) {
    refuse(p, "it calls '%s' with the wrong number of arguments",
           ir_symbol_title(stmt->call.callee));
    return;
  }
  emit_text list = {0};
  bool can_abort = callee->needs & OFFRAMP_NEEDS_FAILURE;
  text_add_item(&list, hidden_arguments(p, can_abort));
  for (size_t i = 0; i < stmt->call.args.count; i++) {
    const struct ir_var *parameter = callee->function->params.items[i];
    text_add_item(&list, expression_in(p, stmt->call.args.items[i],
                                       space_from(callee->origins[parameter->id])));
  }
  print_call_result(p, stmt, ir_format("%s(%s)", callee->name, text_string(&list)),
                    space_from(callee->result));
  if (can_abort)
    print_abort_check(p);
}

const char *linked_result(struct printer *p, enum ir_type type) {
  return ir_format("*(%s)result", declaration(p, type, IR_SPACE_GLOBAL, "*"));
}

/* A call whose result is unused does not tell the routine's type, so between units every result
   comes back through a pointer. */
static void print_imported_call(struct printer *p, struct ir_stmt *stmt) {
  const char *name = linked_name(stmt->call.callee);
  emit_text types = {0}, values = {0};
  unsigned needs = 0;
  text_add_item(&types, ir_format("%s, char *", hidden_parameters(p->program)));
  text_add_item(&values, ir_format("%s, result", hidden_arguments(p, true)));
  IR_EACH (argument, stmt->call.args) {
    if (!is_cuda(p->program) && space_of(p, argument) != IR_SPACE_GLOBAL)
      refuse(p, "it passes the address of a local variable or constant to '%s', in another file",
             ir_symbol_title(stmt->call.callee));
    text_add_item(&types, declaration(p, argument->type, IR_SPACE_GLOBAL, ""));
    text_add_item(&values, expression_in(p, argument, IR_SPACE_GLOBAL));
    needs |= argument->type == IR_F64 ? OFFRAMP_NEEDS_DOUBLE : 0;
  }
  const char *prototype = ir_format("IMPORTED void %s(%s);\n", name, text_string(&types));
  if (!p->instance->refusal.reason) /* else its types may not exist */
    name_index(&p->program->imports, guarded(p->program, needs, prototype, ""));
  p->calls_imports = stmt->call.callee->is_called_by_lanes = true;
  p->instance->needs |= OFFRAMP_NEEDS_PRINTF; /* it may print, for all that is known here */
  print_line(p, "%s(%s);", name, text_string(&values));
  print_abort_check(p);
  if (stmt->dest)
    print_call_result(p, stmt, linked_result(p, stmt->dest->type), IR_SPACE_GLOBAL);
}

/* ---- The C library ---- */

static void print_on_device(struct printer *p, struct ir_stmt *stmt) {
  const char *type = operand(p, stmt->call.args.items[0]);
  if (stmt->dest)
    print_result(p, stmt,
                 ir_format("%s == %d || %s == %d", type, acc_device_not_host, type,
                           is_cuda(p->program) ? acc_device_nvidia : acc_device_opencl));
}

/* The assertion's text, file, line and function. */
static void print_failed_assertion(struct printer *p, struct ir_stmt *stmt) {
  struct ir_expr **args = stmt->call.args.items;
  const char *text = literal_string(args[0]);
  if (is_cuda(p->program))
    print_line(p, "__assertfail(%s, %s, %s, %s, 1);", expression(p, args[0]),
               expression(p, args[1]), expression(p, args[2]), expression(p, args[3]));
  print_abort(p, text ? ir_format("the assertion `%s' failed", text) : "an assertion failed");
}

static void print_printf(struct printer *p, struct ir_stmt *stmt, size_t format_index) {
  ir_exprs args = stmt->call.args;
  const char *format = literal_string(args.items[format_index]);
  if (!format)
    refuse(p, "the format of printf is not a string literal");
  else if (stmt->dest && stmt->dest->reads)
    refuse(p, "it uses the result of printf");
  else
    print_formatted(p, format,
                    (ir_exprs){args.items + format_index + 1, args.count - format_index - 1, 0});
}

/* Whether STMT is one of the calls that the prelude cannot hold. */
static bool print_special_call(struct printer *p, struct ir_stmt *stmt) {
  const char *name = stmt->call.callee->name;
  ir_exprs args = stmt->call.args;
  if (!strcmp(name, "printf") && args.count >= 1) {
    print_printf(p, stmt, 0);
  } else if (!strcmp(name, "__printf_chk") && args.count >= 2) {
    print_printf(p, stmt, 1);
  } else if ((!strcmp(name, "puts") || !strcmp(name, "putchar")) && args.count == 1) {
    bool is_string = args.items[0]->type == IR_PTR;
    print_formatted(p, is_string ? "%s\n" : "%c", args);
    if (stmt->dest)
      print_result(p, stmt, is_string ? "1" : converted(p, args.items[0], IR_U8));
  } else if (!strcmp(name, "__assert_fail") && args.count == 4) {
    print_failed_assertion(p, stmt);
  } else if (!strcmp(name, IR_CALL_REFUSAL) && args.count == 1 && literal_string(args.items[0])) {
    refuse(p, "%s", literal_string(args.items[0]));
  } else if (!strcmp(name, "abort")) {
    print_abort(p, "the kernel called abort");
  } else if (!strcmp(name, "acc_on_device") && args.count == 1) {
    print_on_device(p, stmt);
  } else {
    return false;
  }
  return true;
}

/* The prelude's name for the callee: "frexpf" with a private pointer is "c_frexp_f32_private". */
static const char *library_name(struct printer *p, const struct ir_stmt *stmt) {
  const char *stem = text_identifier(stmt->call.callee->name);
  enum ir_type first = stmt->call.args.count ? stmt->call.args.items[0]->type : IR_VOID;
  int length = (int)strlen(stem);
  emit_text name = {0};
  text_add(&name, ir_format("offramp_c_%.*s", length - (first == IR_F32 && stem[length - 1] == 'f'),
                            stem));
  if (ir_is_float(first))
    text_add(&name, ir_format("_%s", type_name(p, first)));
  IR_EACH (argument, stmt->call.args)
    if (argument->type == IR_PTR)
      text_add(&name, ir_format("_%s", space_name(p, space_of(p, argument))));
  return text_string(&name);
}

static void print_library_call(struct printer *p, struct ir_stmt *stmt) {
  if (print_special_call(p, stmt))
    return;
  const char *name = library_name(p, stmt);
  if (!prelude_defines(p->program, name))
    refuse(p, "it calls '%s', which the device does not have", ir_symbol_title(stmt->call.callee));
  emit_text list = {0};
  IR_EACH (argument, stmt->call.args)
    text_add_item(&list, expression(p, argument));
  print_result(p, stmt, ir_format("%s(%s)", name, text_string(&list)));
}

void print_call(struct printer *p, struct ir_stmt *stmt) {
  struct instance *callee = callee_instance(p->instance, stmt);
  if (callee)
    print_routine_call(p, stmt, callee);
  else if (stmt->call.callee->kind == IR_SYMBOL_LIBRARY)
    print_library_call(p, stmt);
  else
    print_imported_call(p, stmt);
}
