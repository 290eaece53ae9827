/* Lines, refusals, types and names for the C printer.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/emit/printer.h"

#include "ir/build.h"
#include <ctype.h>
#include <stdarg.h>
#include <string.h>

/* NVRTC would put its own working folder before a relative name, and copies names into PTX with
   no escapes. */
const char *source_path(const struct program *program, const char *file) {
  char *path = program->source_folder && *file != '/'
                   ? ir_format("%s/%s", program->source_folder, file)
                   : ir_format("%s", file);
  for (char *letter = path; *letter; letter++)
    if (iscntrl((unsigned char)*letter) || strchr("\"\\", *letter))
      *letter = '_';
  return path;
}

static const char *file_literal(const char *path) {
  return text_literal(path, strlen(path));
}

void print_line(struct printer *p, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *line = ir_vformat(format, arguments);
  va_end(arguments);
  if (p->program->source_folder && p->at.file && p->at.line > 0)
    text_add(p->out, ir_format("#line %d %s\n", p->at.line,
                               file_literal(source_path(p->program, p->at.file))));
  text_add(p->out, ir_format("%*s%s\n", line[0] == '#' ? 0 : 2 * p->depth, "", line));
}

/* In a recursion, some callers are printed before their callee is. */
void set_refusal(struct instance *instance, struct refusal refusal) {
  if (instance->refusal.reason)
    return;
  instance->refusal = refusal;
  IR_EACH (caller, instance->callers)
    set_refusal(caller, refusal);
}

void refuse(struct printer *p, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  set_refusal(p->instance, (struct refusal){ir_vformat(format, arguments), p->at});
  va_end(arguments);
}

void require_type(struct printer *p, enum ir_type type) {
  if (type == IR_F80)
    refuse(p, "it uses long double");
  if (type == IR_F64)
    p->instance->needs |= OFFRAMP_NEEDS_DOUBLE;
  if (type == IR_I128 || type == IR_U128) {
    p->program->has_int128 = true;
    if (!is_cuda(p->program))
      refuse(p, "it uses 128-bit integers");
  }
}

/* The prelude defines the IR's own names as types. */
const char *type_name(struct printer *p, enum ir_type type) {
  require_type(p, type);
  return ir_type_name(type);
}

const char *space_name(const struct printer *p, enum ir_space space) {
  static const char *const names[] = {
      [IR_SPACE_UNKNOWN] = "global",    [IR_SPACE_GLOBAL] = "global",
      [IR_SPACE_SCRATCHPAD] = "local",  [IR_SPACE_PRIVATE] = "private",
      [IR_SPACE_CONSTANT] = "constant",
  };
  return is_cuda(p->program) ? "generic" : names[space];
}

/* "private" is spelled out, since NVIDIA's OpenCL takes a plain pointer as generic. */
const char *pointer_to(const struct printer *p, const char *type, enum ir_space space) {
  if (is_cuda(p->program))
    return ir_format("%s *", type);
  return ir_format("%s %s *", space_name(p, space), type);
}

const char *declaration(struct printer *p, enum ir_type type, enum ir_space space,
                        const char *name) {
  if (type == IR_PTR)
    return ir_format("%s%s", pointer_to(p, "char", space), name);
  return ir_format("%s %s", type_name(p, type), name);
}

/* Lower case, with no leading underscore and a number last, clashes with no keyword, built-in
   function or macro of either dialect. */
const char *variable_name(const struct ir_var *var) {
  enum { LONGEST = 32 };
  const char *name = var->name ? var->name : "";
  while (*name && !isalpha((unsigned char)*name))
    name++;
  if (!*name)
    return ir_format("t%u", var->id);
  char *safe = ir_format("%.*s_%u", LONGEST, name, var->id);
  for (char *c = safe; *c; c++)
    *c = (char)(is_identifier_character(*c) ? tolower((unsigned char)*c) : '_');
  return safe;
}

const char *variable_declaration(struct printer *p, const struct ir_var *var) {
  return declaration(p, var->type, space_from(p->instance->origins[var->id]), variable_name(var));
}

const char *destination(struct printer *p, const struct ir_stmt *stmt) {
  const struct ir_var *var = stmt->dest;
  if (var->type == IR_PTR && !is_cuda(p->program) && !has_one_space(p->instance->origins[var->id]))
    refuse(p, "%s may point into more than one kind of memory",
           var->name ? ir_format("'%s'", var->name) : "a pointer");
  return p->declared_at[var->id] == stmt ? variable_declaration(p, var) : variable_name(var);
}

void print_result(struct printer *p, const struct ir_stmt *stmt, const char *value) {
  if (stmt->dest)
    print_line(p, "%s = %s;", destination(p, stmt), value);
  else
    print_line(p, "%s;", value);
}
