/* Rewrites a printf format into the part of the language that a device knows.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/emit/printer.h"

#include "ir/build.h"
#include <inttypes.h>
#include <string.h>

enum { MOST_CUDA_VALUES = 32 };

struct rewrite {
  struct printer *p;
  const char *rest; /* of the user's format */
  ir_exprs values;  /* those not yet taken */
  emit_text format, arguments;
  unsigned argument_count;
};

const char *literal_string(struct ir_expr *expr) {
  expr = resolved(expr);
  if (expr->kind != IR_STRING || !memchr(expr->string.bytes, 0, expr->string.length))
    return NULL;
  return expr->string.bytes;
}

static struct ir_expr *take_value(struct rewrite *r) {
  if (!r->values.count) {
    refuse(r->p, "printf has too few arguments for its format");
    return ir_int(IR_I32, 0);
  }
  r->values.count--;
  return *r->values.items++;
}

static void pass(struct rewrite *r, const char *conversion, const char *argument) {
  text_add(&r->format, conversion);
  text_add(&r->arguments, ir_format(", %s", argument));
  r->argument_count++;
}

static const char *take_span(struct rewrite *r, const char *characters) {
  size_t length = strspn(r->rest, characters);
  r->rest += length;
  return ir_format("%.*s", (int)length, r->rest - length);
}

static bool take(struct rewrite *r, char c) {
  bool found = *r->rest == c;
  r->rest += found;
  return found;
}

/* A width or a precision.  Of those given as arguments, only CUDA has even the width. */
static void rewrite_amount(struct rewrite *r, bool is_precision) {
  const char *dot = is_precision ? "." : "";
  if (!take(r, '*')) {
    text_add(&r->format, ir_format("%s%s", dot, take_span(r, "0123456789")));
    return;
  }
  struct ir_expr *value = take_value(r), *known = resolved(value);
  if (known->kind == IR_INT) {
    if (is_precision ? known->integer >= 0 : known->integer != 0)
      text_add(&r->format, ir_format("%s%" PRId64, dot, known->integer));
  } else if (is_cuda(r->p->program) && !is_precision) {
    pass(r, "*", converted(r->p, value, IR_I32));
  } else {
    refuse(r->p, "a %s in printf is not a constant", is_precision ? "precision" : "width");
  }
}

static void pass_integer(struct rewrite *r, const char *size, char conversion) {
  unsigned bytes = !*size ? 4 : !strcmp(size, "hh") ? 1 : !strcmp(size, "h") ? 2 : 8;
  bool is_signed = conversion == 'd' || conversion == 'i';
  struct ir_expr *value = ir_convert(ir_integer_type(bytes, is_signed), take_value(r));
  const char *wide = is_cuda(r->p->program) ? "ll" : "l";
  pass(r, ir_format("%s%c", bytes == 8 ? wide : "", conversion),
       converted(r->p, value, ir_integer_type(bytes == 8 ? 8 : 4, is_signed)));
}

static void pass_string(struct rewrite *r) {
  struct ir_expr *value = take_value(r);
  const char *literal = literal_string(value);
  if (literal) {
    pass(r, "s", text_literal(literal, strlen(literal)));
    return;
  }
  if (!is_cuda(r->p->program) && space_of(r->p, value) != IR_SPACE_CONSTANT)
    refuse(r->p, "it prints a string that is not a literal");
  pass(r, "s", expression(r->p, value));
}

static void rewrite_conversion(struct rewrite *r) {
  const char *start = r->rest - 1;
  text_add(&r->format, take_span(r, "-+ #0"));
  rewrite_amount(r, false);
  if (take(r, '.'))
    rewrite_amount(r, true);
  const char *size = take_span(r, "hlLqjzt");
  char conversion = *r->rest;
  r->rest += conversion != '\0';
  if (conversion && strchr("diouxX", conversion)) {
    pass_integer(r, size, conversion);
  } else if (conversion && strchr("aAeEfFgG", conversion)) {
    char known = (char)(conversion == 'F' && is_cuda(r->p->program) ? 'f' : conversion);
    pass(r, ir_format("%c", known), expression(r->p, take_value(r)));
  } else if (conversion == 'c' && !*size) {
    pass(r, "c", converted(r->p, take_value(r), IR_I32));
  } else if (conversion == 's' && !*size) {
    pass_string(r);
  } else if (conversion == 'p') {
    pass(r, "p", expression(r->p, take_value(r)));
  } else {
    refuse(r->p, "the device's printf does not have %s", text_literal(start, r->rest - start));
  }
}

void print_formatted(struct printer *p, const char *format, ir_exprs values) {
  struct rewrite r = {.p = p, .rest = format, .values = values};
  while (*r.rest) {
    text_add_bytes(&r.format, r.rest, 1);
    if (*r.rest++ != '%')
      continue;
    if (take(&r, '%'))
      text_add(&r.format, "%");
    else
      rewrite_conversion(&r);
  }
  if (is_cuda(p->program) && r.argument_count > MOST_CUDA_VALUES)
    refuse(p, "a printf has more than %d values", MOST_CUDA_VALUES);
  p->instance->needs |= OFFRAMP_NEEDS_PRINTF;
  print_line(p, "printf(%s%s);", text_literal(text_string(&r.format), r.format.count),
             text_string(&r.arguments));
}
