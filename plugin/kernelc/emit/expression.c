/* Prints expressions.  The C type of each piece of text is exactly its IR type.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/emit/printer.h"

#include "ir/build.h"
#include "kernelc/emit/context.h"
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Only a minus sign, or an operator between two spaces, binds less tightly than a cast. */
static const char *parenthesised(const char *text) {
  bool loose = text[0] == '-';
  int depth = 0;
  for (const char *c = text; *c && !loose; c++) {
    depth += (*c == '(') - (*c == ')');
    loose = *c == ' ' && depth == 0;
  }
  return loose ? ir_format("(%s)", text) : text;
}

const char *operand(struct printer *p, struct ir_expr *expr) {
  return parenthesised(expression(p, expr));
}

struct ir_expr *resolved(struct ir_expr *expr) {
  /* A variable that is only assigned itself must not keep this going. */
  enum { LONGEST_CHAIN = 16 };
  for (int i = 0; i < LONGEST_CHAIN && expr->kind == IR_VAR; i++) {
    struct ir_stmt *definition = expr->var->definition;
    if (!definition || definition->kind != IR_ASSIGN)
      break;
    expr = definition->value;
  }
  return expr;
}

static const char *cast(struct printer *p, enum ir_type type, const char *value) {
  return ir_format("(%s)%s", type_name(p, type), parenthesised(value));
}

const char *pointer_cast(struct printer *p, enum ir_space space, const char *value) {
  return ir_format("(%s)%s", pointer_to(p, "char", space), parenthesised(value));
}

const char *expression_in(struct printer *p, struct ir_expr *expr, enum ir_space space) {
  if (expr->type != IR_PTR)
    return expression(p, expr);
  if (ir_is_int(expr, 0))
    return pointer_cast(p, space, "0");
  if (is_cuda(p->program) || space_of(p, expr) == space)
    return expression(p, expr);
  if (origins_of(p->instance, expr))
    refuse(p, "a pointer may point into more than one kind of memory");
  return pointer_cast(p, space, converted(p, expr, IR_U64));
}

static const char *integer_literal(struct printer *p, enum ir_type type, int64_t value) {
  switch (type) {
  case IR_BOOL:
    return value ? "true" : "false";
  case IR_I32:
    return value == INT32_MIN ? "-2147483647 - 1" : ir_format("%" PRId64, value);
  case IR_U32:
    return ir_format("%" PRIu32 "u", (uint32_t)value);
  case IR_I64:
    return value == INT64_MIN ? "-9223372036854775807L - 1" : ir_format("%" PRId64 "L", value);
  case IR_U64:
    return ir_format("%" PRIu64 "ul", (uint64_t)value);
  case IR_I128:
    return cast(p, type, integer_literal(p, IR_I64, value));
  case IR_U128:
    return cast(p, type, integer_literal(p, IR_U64, value));
  case IR_PTR:
    return pointer_cast(p, IR_SPACE_GLOBAL, integer_literal(p, IR_U64, value));
  default:
    return cast(p, type, integer_literal(p, IR_I32, value));
  }
}

static const char *non_finite_literal(struct printer *p, enum ir_type type, long double value) {
  union {
    float f32;
    double f64;
    uint32_t u32;
    uint64_t u64;
  } bits;
  if (type == IR_F32) {
    bits.f32 = (float)value;
    return reinterpreted(p, ir_format("%#" PRIx32 "u", bits.u32), IR_U32, type);
  }
  bits.f64 = (double)value;
  return reinterpreted(p, ir_format("%#" PRIx64 "ul", bits.u64), IR_U64, type);
}

/* The shortest decimal that reads back as the same value. */
static const char *float_literal(struct printer *p, enum ir_type type, long double value) {
  if (!isfinite(value))
    return non_finite_literal(p, type, value);
  bool single = type == IR_F32;
  double exact = single ? (float)value : (double)value;
  const char *text = "";
  for (int digits = FLT_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
    text = ir_format("%.*g", digits, exact);
    if ((single ? strtof(text, NULL) : strtod(text, NULL)) == exact)
      break;
  }
  return ir_format("%s%s%s", text, strpbrk(text, ".e") ? "" : ".0", single ? "f" : "");
}

const char *string_name(const struct program *program, size_t index) {
  return ir_format("string%zu_%016" PRIx64, index, program->unit->key);
}

/* Strings are named arrays, since a wide load may need more alignment than a literal has. */
static const char *string_address(struct printer *p, struct ir_expr *string) {
  ir_exprs *strings = &p->program->strings;
  size_t index = 0, length = string->string.length;
  while (index < strings->count &&
         (strings->items[index]->string.length != length ||
          memcmp(strings->items[index]->string.bytes, string->string.bytes, length) != 0))
    index++;
  if (index == strings->count)
    IR_PUSH(*strings, string);
  return pointer_cast(p, IR_SPACE_CONSTANT, string_name(p->program, index));
}

const char *global_name(const struct ir_symbol *symbol, size_t index) {
  return ir_format("global%zu_%s_", index, text_identifier(symbol->name));
}

static const char *symbol_address(struct printer *p, struct ir_symbol *symbol) {
  if (symbol->kind != IR_SYMBOL_VARIABLE)
    refuse(p, "it takes the address of the function '%s'", ir_symbol_title(symbol));
  else if (p->function->kind == IR_FUNCTION_KERNEL)
    refuse(p, "the variable '%s' is not one of its arguments", ir_symbol_title(symbol));
  else if (table_index(p->program->unit, symbol) == p->program->unit->table.count)
    ir_internal_error("'%s' is not in its unit's table", symbol->name);
  size_t index = 0;
  while (index < p->globals.count && p->globals.items[index] != symbol)
    index++;
  if (index == p->globals.count)
    IR_PUSH(p->globals, symbol);
  return global_name(symbol, index);
}

const char *converted(struct printer *p, struct ir_expr *expr, enum ir_type type) {
  const char *value = expression(p, expr);
  if (expr->type == type)
    return value;
  if (type == IR_BOOL)
    return ir_format("%s != 0", parenthesised(value));
  if (type == IR_PTR) {
    if (!origins_of(p->instance, expr))
      p->instance->needs |= OFFRAMP_NEEDS_STORED_POINTERS;
    return pointer_cast(p, space_of(p, expr),
                        ir_type_bytes(expr->type) == 8 ? value : cast(p, IR_U64, value));
  }
  if (expr->type == IR_PTR && ir_type_bytes(type) != 8)
    value = cast(p, IR_U64, value);
  return cast(p, type, value);
}

const char *reinterpreted(struct printer *p, const char *value, enum ir_type from,
                          enum ir_type to) {
  if (from == to)
    return value;
  if (to == IR_PTR) {
    p->instance->needs |= OFFRAMP_NEEDS_STORED_POINTERS;
    return pointer_cast(p, IR_SPACE_GLOBAL, reinterpreted(p, value, from, IR_U64));
  }
  if (from == IR_PTR)
    return reinterpreted(p, cast(p, IR_U64, value), IR_U64, to);
  if (!ir_is_float(from) && !ir_is_float(to))
    return cast(p, to, value);
  return ir_format("offramp_%s_as_%s(%s)", type_name(p, from), type_name(p, to), value);
}

static const char *arguments_of(struct printer *p, struct ir_expr *expr) {
  emit_text list = {0};
  for (unsigned i = 0; i < ir_op_operands(expr->apply.op); i++)
    text_add_item(&list, expression(p, expr->apply.args[i]));
  return text_string(&list);
}

static const char *math_call(struct printer *p, const char *name, struct ir_expr *expr) {
  bool suffixed = is_cuda(p->program) && expr->apply.args[0]->type == IR_F32;
  return ir_format("%s%s(%s)", name, suffixed ? "f" : "", arguments_of(p, expr));
}

/* The prelude's function for this operator and the type of its first operand. */
static const char *prelude_call(struct printer *p, struct ir_expr *expr) {
  return ir_format("offramp_%s_%s(%s)", ir_op_name(expr->apply.op),
                   type_name(p, expr->apply.args[0]->type), arguments_of(p, expr));
}

static bool is_promoted(enum ir_type type) {
  return type != IR_PTR && ir_type_bytes(type) < 4;
}

/* Undoes C's promotion to int. */
static const char *narrowed(struct printer *p, enum ir_type type, const char *value) {
  return is_promoted(type) ? cast(p, type, value) : value;
}

static const char *infix(struct printer *p, const char *symbol, struct ir_expr *expr) {
  struct ir_expr *a = expr->apply.args[0], *b = expr->apply.args[1];
  /* As ints, two large unsigned shorts would have a product that overflows. */
  const char *left = converted(p, a, a->type == IR_U16 ? IR_U32 : a->type);
  const char *right = operand(p, b);
  return narrowed(p, expr->type, ir_format("%s %s %s", parenthesised(left), symbol, right));
}

static const char *shift(struct printer *p, const char *symbol, struct ir_expr *expr) {
  struct ir_expr *count = ir_convert(IR_I32, expr->apply.args[1]);
  const char *value = operand(p, expr->apply.args[0]);
  return narrowed(p, expr->type, ir_format("%s %s %s", value, symbol, operand(p, count)));
}

static const char *comparison(struct printer *p, const char *symbol, struct ir_expr *expr) {
  struct ir_expr *a = expr->apply.args[0], *b = expr->apply.args[1];
  enum ir_space space = space_of(p, a);
  if (a->type == IR_PTR && !ir_is_int(b, 0) && space_of(p, b) != space) {
    a = ir_convert(IR_U64, a);
    b = ir_convert(IR_U64, b);
  }
  const char *left = operand(p, a);
  return ir_format("%s %s %s", left, symbol, parenthesised(expression_in(p, b, space)));
}

static const char *selection(struct printer *p, struct ir_expr *expr) {
  enum ir_space space = space_of(p, expr);
  const char *condition = operand(p, expr->apply.args[0]);
  const char *yes = parenthesised(expression_in(p, expr->apply.args[1], space));
  if (expr->type == IR_BOOL && ir_is_int(expr->apply.args[2], 0))
    return ir_format("%s && %s", condition, yes);
  const char *no = parenthesised(expression_in(p, expr->apply.args[2], space));
  return narrowed(p, expr->type, ir_format("%s ? %s : %s", condition, yes, no));
}

static const char *position(const struct printer *p, enum ir_op op) {
  static const char *const names[][OFFRAMP_TARGET_COUNT] = {
      {NULL, "(i32)threadIdx.x", "(i32)get_local_id(0)", "0"},
      {NULL, "(i32)blockDim.x", "(i32)get_local_size(0)", "1"},
      {NULL, "(i32)blockIdx.x", "(i32)get_group_id(0)", "0"},
      {NULL, "(i32)gridDim.x", "(i32)get_num_groups(0)", "1"},
  };
  return names[op - IR_LANE][p->program->target];
}

/* Operators other than OFFSET and SELECT work on a pointer's address. */
static const char *on_addresses(struct printer *p, struct ir_expr *expr) {
  struct ir_expr *numeric = IR_NEW(struct ir_expr);
  *numeric = *expr;
  numeric->type = IR_U64;
  for (unsigned i = 0; i < ir_op_operands(expr->apply.op); i++)
    if (expr->apply.args[i]->type == IR_PTR)
      numeric->apply.args[i] = ir_convert(IR_U64, expr->apply.args[i]);
  return pointer_cast(p, space_of(p, expr), expression(p, numeric));
}

static const char *const symbols[IR_OP_COUNT] = {
    [IR_ADD] = "+",  [IR_SUB] = "-",  [IR_MUL] = "*", [IR_DIV] = "/",
    [IR_REM] = "%",  [IR_AND] = "&",  [IR_OR] = "|",  [IR_XOR] = "^",
    [IR_SHL] = "<<", [IR_SHR] = ">>", [IR_EQ] = "==", [IR_NE] = "!=",
    [IR_LT] = "<",   [IR_LE] = "<=",  [IR_GT] = ">",  [IR_GE] = ">=",
};

static const char *arithmetic(struct printer *p, struct ir_expr *expr) {
  enum ir_op op = expr->apply.op;
  struct ir_expr *a = expr->apply.args[0];
  if (expr->type == IR_PTR)
    return on_addresses(p, expr);
  if (ir_is_float(expr->type) && (op == IR_ABS || op == IR_REM))
    return math_call(p, op == IR_ABS ? "fabs" : "fmod", expr);
  if (op == IR_NOT && expr->type == IR_BOOL)
    return ir_format("!%s", operand(p, a));
  if (op == IR_NEG && ir_type_bytes(expr->type) == 2)
    return cast(p, expr->type, ir_format("offramp_negate_widely(%s)", operand(p, a)));
  if (op == IR_NOT || op == IR_NEG)
    return narrowed(p, expr->type, ir_format("%c%s", op == IR_NOT ? '~' : '-', operand(p, a)));
  return symbols[op] ? infix(p, symbols[op], expr) : prelude_call(p, expr);
}

static const char *special(struct printer *p, struct ir_expr *expr) {
  struct ir_expr *a = expr->apply.args[0];
  switch (expr->apply.op) {
  case IR_OFFSET: {
    const char *base = operand(p, a);
    return ir_format("%s + %s", base, operand(p, expr->apply.args[1]));
  }
  case IR_SELECT:
    return selection(p, expr);
  case IR_CONVERT:
    return converted(p, a, expr->type);
  case IR_BITCAST:
    if (!ir_is_float(a->type) && !ir_is_float(expr->type))
      return converted(p, a, expr->type);
    return reinterpreted(p, expression(p, a), a->type, expr->type);
  case IR_LDEXP:
  case IR_ILOGB:
    return math_call(p, ir_op_name(expr->apply.op), expr);
  case IR_SHUFFLE_XOR:
    if (!is_cuda(p->program))
      refuse(p, "it exchanges values within a warp");
    return expr->type == IR_PTR ? on_addresses(p, expr) : prelude_call(p, expr);
  default:
    return prelude_call(p, expr);
  }
}

static const char *application(struct printer *p, struct ir_expr *expr) {
  enum ir_op op = expr->apply.op;
  switch (ir_op_class_of(op)) {
  case IR_CLASS_ARITHMETIC:
    return arithmetic(p, expr);
  case IR_CLASS_SHIFT:
    return shift(p, symbols[op], expr);
  case IR_CLASS_COMPARE:
    return comparison(p, symbols[op], expr);
  case IR_CLASS_MATH:
    return math_call(p, ir_op_name(op), expr);
  case IR_CLASS_POSITION:
    return position(p, op);
  default:
    return special(p, expr);
  }
}

const char *expression(struct printer *p, struct ir_expr *expr) {
  require_type(p, expr->type);
  switch (expr->kind) {
  case IR_INT:
    return integer_literal(p, expr->type, expr->integer);
  case IR_FLOAT:
    return float_literal(p, expr->type, expr->real);
  case IR_STRING:
    return string_address(p, expr);
  case IR_VAR:
    return variable_name(expr->var);
  case IR_SYMBOL:
    return symbol_address(p, expr->symbol);
  default:
    return application(p, expr);
  }
}
