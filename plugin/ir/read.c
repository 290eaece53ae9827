/* Reads the text form of the kernel IR; format.h describes it.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "ir/build.h"
#include "ir/format.h"
#include "ir/scan.h"
#include "ir/text.h"
#include "ir/walk.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

struct reader {
  struct scanner *in;
  struct ir_unit *unit;
  struct ir_function *function; /* whose variables can be named */
  const char *file;             /* of the last location */
  ir_list enclosing;
  unsigned expr_depth;
};

static bool accept_null(struct reader *r) {
  return scan_accept_word(r->in, "_");
}

static enum ir_type type_named(struct reader *r, const char *name) {
  for (enum ir_type type = IR_VOID; type <= IR_PTR; type++)
    if (strcmp(name, ir_type_name(type)) == 0)
      return type;
  scan_fail(r->in, "unknown type '%.40s'", name);
}

static enum ir_op op_named(struct reader *r, const char *name) {
  for (enum ir_op op = 0; op < IR_OP_COUNT; op++)
    if (strcmp(name, ir_op_name(op)) == 0)
      return op;
  scan_fail(r->in, "unknown operator '%.40s'", name);
}

static unsigned read_enum(struct reader *r, const char *const *names) {
  for (unsigned i = 0; names[i]; i++)
    if (scan_accept_word(r->in, names[i]))
      return i;
  scan_fail(r->in, "expected a word such as '%s', not '%.40s'", names[0], scan_word(r->in));
}

static const char *read_symbol_name(struct reader *r) {
  scan_expect(r->in, '@');
  return scan_peek(r->in) == '"' ? scan_text(r->in) : scan_word(r->in);
}

static struct ir_symbol *read_symbol(struct reader *r) {
  const char *name = read_symbol_name(r);
  struct ir_symbol *symbol = ir_find_symbol(r->unit, name);
  if (!symbol)
    scan_fail(r->in, "the symbol '%.200s' is not declared", name);
  return symbol;
}

static size_t read_var_id(struct reader *r) {
  scan_expect(r->in, '%');
  const char *word = scan_word(r->in), *dot = strrchr(word, '.');
  return scan_digits(r->in, dot ? dot + 1 : word, 10, UINT_MAX);
}

static struct ir_var *read_var(struct reader *r) {
  size_t id = read_var_id(r);
  if (!r->function || id >= r->function->vars.count)
    scan_fail(r->in, "the variable %%%zu is not declared", id);
  return r->function->vars.items[id];
}

static long double read_real(struct reader *r, enum ir_type type) {
  if (scan_accept_word(r->in, "nan")) {
    scan_expect(r->in, ':');
    uint64_t bits = scan_unsigned(r->in, 16, UINT64_MAX);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
  }
  char *word = scan_word(r->in), *end;
  long double value = type == IR_F32   ? strtof(word, &end)
                      : type == IR_F64 ? strtod(word, &end)
                                       : strtold(word, &end);
  if (*end)
    scan_fail(r->in, "'%.40s' is not a number", word);
  return value;
}

static struct ir_expr *read_constant(struct reader *r, enum ir_type type) {
  scan_expect(r->in, ':');
  if (ir_is_float(type))
    return ir_float(type, read_real(r, type));
  int64_t value = scan_signed(r->in, INT64_MIN, INT64_MAX);
  struct ir_expr *constant = type == IR_VOID ? NULL : ir_int(type, value);
  if (!ir_is_int(constant, value))
    scan_fail(r->in, "the constant does not fit %s", ir_type_name(type));
  return constant;
}

static struct ir_expr *read_expr(struct reader *r);

static struct ir_expr *read_application(struct reader *r, enum ir_op op, enum ir_type type) {
  if (++r->expr_depth > IR_MAX_DEPTH)
    scan_fail(r->in, "an expression is nested more than %d deep", IR_MAX_DEPTH);
  struct ir_expr *args[3] = {NULL};
  scan_expect(r->in, '(');
  for (unsigned i = 0; i < ir_op_operands(op); i++) {
    if (i)
      scan_expect(r->in, ',');
    args[i] = read_expr(r);
  }
  scan_expect(r->in, ')');
  r->expr_depth--;
  return ir_apply_unfolded(op, type, args[0], args[1], args[2]);
}

static struct ir_expr *read_expr(struct reader *r) {
  char first = scan_peek(r->in);
  if (first == '%')
    return ir_ref(read_var(r));
  if (first == '@')
    return ir_address_of(read_symbol(r));
  if (first == '"') {
    size_t length;
    const char *bytes = scan_bytes(r->in, &length);
    return ir_string(bytes, length);
  }
  char *word = scan_word(r->in), *dot = strchr(word, '.');
  if (!dot)
    return read_constant(r, type_named(r, word));
  *dot = '\0';
  enum ir_op op = op_named(r, word);
  return read_application(r, op, type_named(r, dot + 1));
}

static void read_location(struct reader *r, struct ir_location *at) {
  if (scan_peek(r->in) == '"' || scan_peek(r->in) == '_') {
    r->file = accept_null(r) ? NULL : scan_text(r->in);
    scan_expect(r->in, ':');
  }
  at->file = r->file;
  at->line = (int)scan_signed(r->in, INT_MIN, INT_MAX);
  scan_expect(r->in, ':');
  at->column = (int)scan_signed(r->in, INT_MIN, INT_MAX);
}

static struct ir_stmt *read_target(struct reader *r) {
  scan_expect(r->in, 'L');
  size_t depth = scan_unsigned(r->in, 10, SIZE_MAX);
  if (depth == 0 || depth > r->enclosing.count)
    scan_fail(r->in, "no statement L%zu encloses this jump", depth);
  return r->enclosing.items[depth - 1];
}

/* A region names its function, and can then name that function's variables. */
static struct ir_function *enter_function(struct reader *r) {
  if (accept_null(r))
    return NULL;
  r->function = ir_function_of(r->unit, read_symbol(r));
  if (!r->function)
    scan_fail(r->in, "the function is not defined above");
  return r->function;
}

#define READ_LIST(r, list, read_item)                                                              \
  for (scan_expect((r)->in, '['); !scan_accept((r)->in, ']');)                                     \
  IR_PUSH(list, read_item(r))

static void read_value(struct reader *r, const struct field *field, void *record) {
  void *value = (char *)record + field->offset;
  struct ir_image *image = record;
  bool wide = field->bytes == sizeof(uint64_t);
  switch (field->kind) {
  case FIELD_FLAG:
    *(bool *)value = true;
    break;
  case FIELD_SIGNED:
    if (wide)
      *(int64_t *)value = scan_signed(r->in, INT64_MIN, INT64_MAX);
    else
      *(int *)value = (int)scan_signed(r->in, INT_MIN, INT_MAX);
    break;
  case FIELD_UNSIGNED:
    if (wide)
      *(uint64_t *)value = scan_unsigned(r->in, 10, UINT64_MAX);
    else
      *(unsigned *)value = (unsigned)scan_unsigned(r->in, 10, UINT_MAX);
    break;
  case FIELD_ENUM:
    *(unsigned *)value = read_enum(r, field->names);
    break;
  case FIELD_TYPE:
    *(enum ir_type *)value = type_named(r, scan_word(r->in));
    break;
  case FIELD_TEXT:
    *(const char **)value = accept_null(r) ? NULL : scan_text(r->in);
    break;
  case FIELD_IMAGE:
    image->bytes = scan_bytes(r->in, &image->length);
    break;
  case FIELD_LOCATION:
    read_location(r, value);
    break;
  case FIELD_VAR:
    *(struct ir_var **)value = accept_null(r) ? NULL : read_var(r);
    break;
  case FIELD_SYMBOL:
    *(struct ir_symbol **)value = read_symbol(r);
    break;
  case FIELD_FUNCTION:
    *(struct ir_function **)value = enter_function(r);
    break;
  case FIELD_EXPR:
    *(struct ir_expr **)value = accept_null(r) ? NULL : read_expr(r);
    break;
  case FIELD_TARGET:
    *(struct ir_stmt **)value = read_target(r);
    break;
  case FIELD_VARS:
    READ_LIST(r, *(ir_vars *)value, read_var);
    break;
  case FIELD_SYMBOLS:
    READ_LIST(r, *(ir_symbols *)value, read_symbol);
    break;
  case FIELD_EXPRS:
    READ_LIST(r, *(ir_exprs *)value, read_expr);
    break;
  }
}

static const struct field *read_key(struct reader *r, const struct record_format *format) {
  for (const struct field *field = format->fields; field->bytes; field++)
    if (field->key && scan_accept_word(r->in, field->key)) {
      if (field->kind != FIELD_FLAG)
        scan_expect(r->in, '=');
      return field;
    }
  scan_fail(r->in, "'%s' has no field '%.40s'", format->keyword, scan_word(r->in));
}

/* The rest of the line.  OPENS says whether it ends with a brace. */
static void read_fields(struct reader *r, const struct record_format *format, void *record,
                        bool opens) {
  for (const struct field *field = format->fields; field->bytes; field++)
    if (!field->key)
      read_value(r, field, record);
  while (ir_is_word_char(scan_peek(r->in)))
    read_value(r, read_key(r, format), record);
  if (opens)
    scan_expect(r->in, '{');
  scan_line_end(r->in);
}

static bool accept_record(struct reader *r, const struct record_format *format) {
  return scan_accept_word(r->in, format->keyword);
}

/* Appends to LIST each of the following one-line records that has FORMAT. */
#define READ_RECORDS(r, format, list)                                                              \
  while (accept_record(r, format)) {                                                               \
    IR_PUSH(list, ir_alloc(sizeof **(list).items));                                                \
    read_fields(r, format, (list).items[(list).count - 1], false);                                 \
  }

static enum ir_stmt_kind read_stmt_kind(struct reader *r) {
  for (enum ir_stmt_kind kind = IR_ASSIGN; kind <= IR_TRAP; kind++)
    if (accept_record(r, &ir_stmt_formats[kind]))
      return kind;
  scan_fail(r->in, "unknown statement '%.40s'", scan_word(r->in));
}

static void read_list(struct reader *r, ir_list *list);

static void read_bodies(struct reader *r, struct ir_stmt *stmt) {
  if (r->enclosing.count == IR_MAX_DEPTH)
    scan_fail(r->in, "statements are nested more than %d deep", IR_MAX_DEPTH);
  IR_PUSH(r->enclosing, stmt);
  if (ir_is_loop(stmt))
    READ_RECORDS(r, &ir_reduction_format, stmt->loop.facts.reductions)
  read_list(r, &stmt->body);
  if (stmt->kind == IR_IF && scan_accept_word(r->in, "else")) {
    scan_expect(r->in, '{');
    scan_line_end(r->in);
    read_list(r, &stmt->orelse);
  }
  scan_line_end(r->in);
  r->enclosing.count--;
}

/* Through the closing brace. */
static void read_list(struct reader *r, ir_list *list) {
  while (!scan_accept(r->in, '}')) {
    struct ir_stmt *stmt = IR_NEW(struct ir_stmt);
    IR_PUSH(*list, stmt);
    if (scan_peek(r->in) == '%') {
      stmt->dest = read_var(r);
      scan_expect(r->in, '=');
    }
    stmt->kind = read_stmt_kind(r);
    read_fields(r, &ir_stmt_formats[stmt->kind], stmt, ir_has_body(stmt));
    if (ir_has_body(stmt))
      read_bodies(r, stmt);
  }
}

static void read_symbol_declaration(struct reader *r) {
  const char *name = read_symbol_name(r);
  if (ir_find_symbol(r->unit, name))
    scan_fail(r->in, "the symbol '%.200s' is declared twice", name);
  struct ir_symbol *symbol = ir_symbol_for(r->unit, name, IR_SYMBOL_VARIABLE);
  symbol->user_name = NULL;
  symbol->function_hint = SIZE_MAX;
  read_fields(r, &ir_symbol_format, symbol, false);
}

static void read_function(struct reader *r) {
  struct ir_function *function = r->function = IR_NEW(struct ir_function);
  read_fields(r, &ir_function_format, function, true);
  struct ir_symbol *symbol = function->symbol;
  if (symbol->kind != IR_SYMBOL_FUNCTION || symbol->function_hint < r->unit->functions.count)
    scan_fail(r->in, "'%.200s' is no function, or is defined twice", symbol->name);
  symbol->function_hint = r->unit->functions.count;
  IR_PUSH(r->unit->functions, function);
  while (accept_record(r, &ir_var_format)) {
    if (read_var_id(r) != function->vars.count)
      scan_fail(r->in, "expected variable number %zu", function->vars.count);
    read_fields(r, &ir_var_format, ir_new_var(function, IR_VOID, NULL), false);
  }
  if (accept_record(r, &ir_signature_format))
    read_fields(r, &ir_signature_format, function, false);
  read_list(r, &function->body);
  scan_line_end(r->in);
}

static void read_region(struct reader *r) {
  struct ir_region *region = IR_NEW(struct ir_region);
  IR_PUSH(r->unit->regions, region);
  r->function = NULL;
  read_fields(r, &ir_region_format, region, true);
  READ_RECORDS(r, &ir_argument_format, region->arguments)
  READ_RECORDS(r, &ir_region_reduction_format, region->reductions)
  READ_RECORDS(r, &ir_hint_format, region->hints)
  IR_EACH (reduction, region->reductions)
    if (reduction->argument >= region->arguments.count)
      scan_fail(r->in, "the region has no argument %u to reduce", reduction->argument);
  scan_expect(r->in, '}');
  scan_line_end(r->in);
}

static void read_unit(struct reader *r) {
  scan_blank_lines(r->in);
  if (!accept_record(r, &ir_unit_format))
    scan_fail(r->in, "expected 'unit'");
  read_fields(r, &ir_unit_format, r->unit, false);
  while (accept_record(r, &ir_symbol_format))
    read_symbol_declaration(r);
  if (accept_record(r, &ir_table_format))
    read_fields(r, &ir_table_format, r->unit, false);
  while (accept_record(r, &ir_function_format)) {
    r->file = NULL;
    read_function(r);
  }
  while (accept_record(r, &ir_region_format))
    read_region(r);
  r->file = NULL;
  READ_RECORDS(r, &ir_remark_format, r->unit->remarks)
  READ_RECORDS(r, &ir_spelling_format, r->unit->spellings)
  READ_RECORDS(r, &ir_image_format, r->unit->images)
  if (!scan_accept_word(r->in, "end"))
    scan_fail(r->in, "expected 'end', or the next of: symbols, table, functions, regions, remarks, "
                     "spellings, images");
  scan_line_end(r->in);
  if (r->in->next != r->in->end)
    scan_fail(r->in, "there is text after 'end'");
}

struct ir_unit *ir_read_unit(const char *text, size_t length, const char **error) {
  struct scanner *in = IR_NEW(struct scanner);
  *in = (struct scanner){.next = text, .end = text + length, .line = 1};
  if (setjmp(in->on_error)) {
    *error = in->error;
    return NULL;
  }
  struct reader reader = {.in = in, .unit = IR_NEW(struct ir_unit)};
  read_unit(&reader);
  return reader.unit;
}
