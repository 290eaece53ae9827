/* Prints the text form of the kernel IR; format.h describes it.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "ir/build.h"
#include "ir/format.h"
#include "ir/text.h"
#include "ir/walk.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_INDENT = 40 };

struct printer {
  FILE *out;
  const char *file; /* of the last location */
  unsigned indent;
  IR_VEC(const struct ir_stmt *) enclosing;
};

static void print_bytes(FILE *out, const char *bytes, size_t length) {
  static const char digits[] = "0123456789abcdef";
  putc_unlocked('"', out);
  for (size_t i = 0; i < length; i++) {
    unsigned char c = (unsigned char)bytes[i];
    if (c == '"' || c == '\\' || c == '\n') {
      putc_unlocked('\\', out);
      putc_unlocked(c == '\n' ? 'n' : c, out);
    } else if (c < ' ' || c > '~') {
      const char escape[] = {'\\', 'x', digits[c / 16], digits[c % 16]};
      fwrite_unlocked(escape, 1, sizeof escape, out);
    } else {
      putc_unlocked(c, out);
    }
  }
  putc_unlocked('"', out);
}

static void print_text(FILE *out, const char *text) {
  if (text)
    print_bytes(out, text, strlen(text));
  else
    fputc('_', out);
}

static bool is_word(const char *text) {
  for (const char *c = text; *c; c++)
    if (!ir_is_word_char(*c))
      return false;
  return *text;
}

static void print_symbol(FILE *out, const struct ir_symbol *symbol) {
  fputc(symbol ? '@' : '_', out);
  if (symbol && is_word(symbol->name))
    fputs(symbol->name, out);
  else if (symbol)
    print_text(out, symbol->name);
}

static void print_var(FILE *out, const struct ir_var *var) {
  if (!var)
    fputc('_', out);
  else if (var->name && is_word(var->name))
    fprintf(out, "%%%s.%u", var->name, var->id);
  else
    fprintf(out, "%%%u", var->id);
}

/* With enough digits to come back exactly. */
static void print_real(FILE *out, enum ir_type type, long double value) {
  if (__builtin_isnan(value))
    fprintf(out, "nan:%" PRIx64, ir_double_bits((double)value));
  else
    fprintf(out, "%.*Lg",
            type == IR_F32   ? __FLT_DECIMAL_DIG__
            : type == IR_F64 ? __DBL_DECIMAL_DIG__
                             : __LDBL_DECIMAL_DIG__,
            value);
}

static void print_application(FILE *out, const struct ir_expr *expr) {
  fprintf(out, "%s.%s(", ir_op_name(expr->apply.op), ir_type_name(expr->type));
  for (unsigned i = 0; i < ir_op_operands(expr->apply.op); i++) {
    fputs(i ? ", " : "", out);
    ir_print_expr(out, expr->apply.args[i]);
  }
  fputc(')', out);
}

void ir_print_expr(FILE *out, const struct ir_expr *expr) {
  if (!expr) {
    fputc('_', out);
    return;
  }
  switch (expr->kind) {
  case IR_INT:
    fprintf(out, "%s:%" PRId64, ir_type_name(expr->type), expr->integer);
    break;
  case IR_FLOAT:
    fprintf(out, "%s:", ir_type_name(expr->type));
    print_real(out, expr->type, expr->real);
    break;
  case IR_STRING:
    print_bytes(out, expr->string.bytes, expr->string.length);
    break;
  case IR_VAR:
    print_var(out, expr->var);
    break;
  case IR_SYMBOL:
    print_symbol(out, expr->symbol);
    break;
  case IR_APPLY:
    print_application(out, expr);
    break;
  }
}

static void print_location(struct printer *p, const struct ir_location *at) {
  if (at->file != p->file && (!at->file || !p->file || strcmp(at->file, p->file) != 0)) {
    print_text(p->out, at->file);
    fputc(':', p->out);
    p->file = at->file;
  }
  fprintf(p->out, "%d:%d", at->line, at->column);
}

/* L0 is a target that does not enclose the jump. */
static void print_target(struct printer *p, const struct ir_stmt *target) {
  size_t depth = p->enclosing.count;
  while (depth && p->enclosing.items[depth - 1] != target)
    depth--;
  fprintf(p->out, "L%zu", depth);
}

#define PRINT_LIST(out, list, print_item)                                                          \
  do {                                                                                             \
    fputc('[', out);                                                                               \
    for (size_t i = 0; i < (list).count; i++) {                                                    \
      fputs(i ? " " : "", out);                                                                    \
      print_item(out, (list).items[i]);                                                            \
    }                                                                                              \
    fputc(']', out);                                                                               \
  } while (0)

static void print_value(struct printer *p, const struct field *field, const void *record) {
  const void *value = (const char *)record + field->offset;
  const struct ir_image *image = record;
  bool wide = field->bytes == sizeof(uint64_t);
  switch (field->kind) {
  case FIELD_FLAG:
    break;
  case FIELD_SIGNED:
    fprintf(p->out, "%" PRId64, wide ? *(const int64_t *)value : *(const int *)value);
    break;
  case FIELD_UNSIGNED:
    fprintf(p->out, "%" PRIu64, wide ? *(const uint64_t *)value : *(const unsigned *)value);
    break;
  case FIELD_ENUM:
    fputs(field->names[*(const unsigned *)value], p->out);
    break;
  case FIELD_TYPE:
    fputs(ir_type_name(*(const enum ir_type *)value), p->out);
    break;
  case FIELD_TEXT:
    print_text(p->out, *(const char *const *)value);
    break;
  case FIELD_IMAGE:
    print_bytes(p->out, image->bytes, image->length);
    break;
  case FIELD_LOCATION:
    print_location(p, value);
    break;
  case FIELD_VAR:
    print_var(p->out, *(struct ir_var *const *)value);
    break;
  case FIELD_SYMBOL:
    print_symbol(p->out, *(struct ir_symbol *const *)value);
    break;
  case FIELD_FUNCTION: {
    const struct ir_function *function = *(struct ir_function *const *)value;
    print_symbol(p->out, function ? function->symbol : NULL);
    break;
  }
  case FIELD_EXPR:
    ir_print_expr(p->out, *(struct ir_expr *const *)value);
    break;
  case FIELD_TARGET:
    print_target(p, *(struct ir_stmt *const *)value);
    break;
  case FIELD_VARS:
    PRINT_LIST(p->out, *(const ir_vars *)value, print_var);
    break;
  case FIELD_SYMBOLS:
    PRINT_LIST(p->out, *(const ir_symbols *)value, print_symbol);
    break;
  case FIELD_EXPRS:
    PRINT_LIST(p->out, *(const ir_exprs *)value, ir_print_expr);
    break;
  }
}

static bool is_zero(const struct field *field, const char *record) {
  for (size_t i = 0; i < field->bytes; i++)
    if (record[field->offset + i])
      return false;
  return true;
}

static void print_fields(struct printer *p, const struct record_format *format,
                         const void *record) {
  for (const struct field *field = format->fields; field->bytes; field++)
    if (!field->key) {
      fputc(' ', p->out);
      print_value(p, field, record);
    }
  for (const struct field *field = format->fields; field->bytes; field++)
    if (field->key && !is_zero(field, record)) {
      fprintf(p->out, " %s%s", field->key, field->kind == FIELD_FLAG ? "" : "=");
      print_value(p, field, record);
    }
}

static void start_line(struct printer *p, const char *text) {
  fprintf(p->out, "%*s%s", 2 * (int)(p->indent < MAX_INDENT ? p->indent : MAX_INDENT), "", text);
}

static void print_record(struct printer *p, const struct record_format *format, const void *record,
                         const char *end) {
  start_line(p, format->keyword);
  print_fields(p, format, record);
  fputs(end, p->out);
}

static void print_list(struct printer *p, ir_list list);

static void print_bodies(struct printer *p, const struct ir_stmt *stmt) {
  IR_PUSH(p->enclosing, stmt);
  if (stmt->kind == IR_IF)
    fputs(" {\n", p->out);
  else
    fprintf(p->out, " { # L%zu\n", p->enclosing.count);
  p->indent++;
  if (ir_is_loop(stmt))
    IR_EACH (reduction, stmt->loop.facts.reductions)
      print_record(p, &ir_reduction_format, reduction, "\n");
  p->indent--;
  print_list(p, stmt->body);
  if (stmt->orelse.count) {
    start_line(p, "} else {\n");
    print_list(p, stmt->orelse);
  }
  start_line(p, "}");
  p->enclosing.count--;
}

static void print_list(struct printer *p, ir_list list) {
  p->indent++;
  IR_EACH (stmt, list) {
    start_line(p, "");
    if (stmt->dest) {
      print_var(p->out, stmt->dest);
      fputs(" = ", p->out);
    }
    fputs(ir_stmt_formats[stmt->kind].keyword, p->out);
    print_fields(p, &ir_stmt_formats[stmt->kind], stmt);
    if (ir_has_body(stmt))
      print_bodies(p, stmt);
    fputc('\n', p->out);
  }
  p->indent--;
}

void ir_print_function(FILE *out, const struct ir_function *function) {
  struct printer p = {.out = out};
  print_record(&p, &ir_function_format, function, " {\n");
  IR_EACH (var, function->vars) {
    fprintf(out, "  %s ", ir_var_format.keyword);
    print_var(out, var);
    print_fields(&p, &ir_var_format, var);
    fputc('\n', out);
  }
  fputs("  ", out);
  print_record(&p, &ir_signature_format, function, "\n");
  print_list(&p, function->body);
  fputs("}\n", out);
}

/* An answer may leave out the region's function, and with it go the references to its variables. */
static void print_region(const struct ir_unit *unit, struct ir_region region, FILE *out) {
  struct printer p = {.out = out};
  if (!region.function || ir_function_of(unit, region.function->symbol) != region.function) {
    region.function = NULL;
    region.num_gangs = NULL;
  }
  print_record(&p, &ir_region_format, &region, " {\n");
  p.indent++;
  IR_EACH (argument, region.arguments) {
    struct ir_argument shown = *argument;
    shown.var = region.function ? shown.var : NULL;
    print_record(&p, &ir_argument_format, &shown, "\n");
  }
  IR_EACH (reduction, region.reductions)
    print_record(&p, &ir_region_reduction_format, reduction, "\n");
  IR_EACH (hint, region.hints)
    print_record(&p, &ir_hint_format, hint, "\n");
  fputs("}\n", out);
}

void ir_print_unit(FILE *out, const struct ir_unit *unit) {
  struct printer p = {.out = out};
  print_record(&p, &ir_unit_format, unit, "\n");
  IR_EACH (symbol, unit->symbols) {
    fprintf(out, "%s ", ir_symbol_format.keyword);
    print_symbol(out, symbol);
    print_fields(&p, &ir_symbol_format, symbol);
    fputc('\n', out);
  }
  if (unit->table.count)
    print_record(&p, &ir_table_format, unit, "\n");
  IR_EACH (function, unit->functions)
    ir_print_function(out, function);
  IR_EACH (region, unit->regions)
    print_region(unit, *region, out);
  IR_EACH (remark, unit->remarks)
    print_record(&p, &ir_remark_format, remark, "\n");
  IR_EACH (spelling, unit->spellings)
    print_record(&p, &ir_spelling_format, spelling, "\n");
  IR_EACH (image, unit->images)
    print_record(&p, &ir_image_format, image, "\n");
  fputs("end\n", out);
}
