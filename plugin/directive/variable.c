/* The grammar of the variables and sections in a clause.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "directive/parser.h"

static struct dir_span inside(const struct dir_parser *parser, size_t opener) {
  return (struct dir_span){opener + 1, parser->partner[opener]};
}

static bool is_range(const struct dir_parser *parser, size_t opener) {
  struct dir_span span = inside(parser, opener);
  return dir_find_separator(parser, span, ":") < span.end;
}

/* Where the subscripts that end SPAN start. */
static size_t trailing_subscripts(const struct dir_parser *parser, struct dir_span span) {
  size_t start = span.first;
  for (size_t i = span.first; i < span.end; i = parser->partner[i] + 1)
    if (!dir_is(parser, i, "["))
      start = parser->partner[i] + 1;
  return start;
}

/* The longest start of SPAN that is a name or parentheses, then members, subscripts and calls. */
struct path {
  size_t end;
  bool ends_in_call;
};

static struct path read_path(struct dir_parser *parser, struct dir_span span) {
  struct dir_span rest = span, unused;
  while (dir_take(parser, &rest, "*"))
    continue;
  dir_take(parser, &rest, "::");
  if (!dir_is_empty(rest) && dir_is_word(parser, rest.first))
    rest.first++;
  else if (!dir_take_parentheses(parser, &rest, &unused))
    return (struct path){span.first, false};

  struct path path = {rest.first, false};
  while (path.end < span.end) {
    size_t at = path.end;
    bool selects = dir_is(parser, at, ".") || dir_is(parser, at, "->") || dir_is(parser, at, "::");
    if (selects && at + 1 < span.end && dir_is_word(parser, at + 1))
      path.end += 2;
    else if (parser->partner[at] != at)
      path.end = parser->partner[at] + 1;
    else
      break;
    path.ends_in_call = dir_is(parser, at, "(");
    if (dir_is(parser, at, "[") && is_range(parser, at))
      dir_error(parser, dir_place(parser, at), "only subscripts may follow a range");
  }
  return path;
}

/* Whether BASE has no address: `this`, a call, or a cast or a sum in parentheses. */
static bool is_value(struct dir_parser *parser, struct dir_span base) {
  while (dir_is(parser, base.first, "(") && parser->partner[base.first] == base.end - 1)
    base = inside(parser, base.first);
  if (parser->source->is_cxx && base.end == base.first + 1 && dir_is(parser, base.first, "this"))
    return true;
  struct path path = read_path(parser, base);
  return path.end != base.end || path.ends_in_call;
}

static dir_operand optional_bound(struct dir_parser *parser, struct dir_span span) {
  return dir_is_empty(span) ? 0 : dir_expression(parser, DIR_FORM_VALUE, span);
}

static struct dir_subscript *read_subscript(struct dir_parser *parser, size_t opener) {
  struct dir_subscript *subscript = IR_NEW(struct dir_subscript);
  struct dir_span span = inside(parser, opener);
  size_t colon = dir_find_separator(parser, span, ":");
  subscript->at = dir_place(parser, opener);
  subscript->is_index = colon == span.end;
  if (subscript->is_index) {
    subscript->lower = dir_expression(parser, DIR_FORM_VALUE, span);
  } else {
    subscript->lower = optional_bound(parser, (struct dir_span){span.first, colon});
    struct dir_span length = {colon + 1, span.end};
    if (parser->allows_strides)
      length.end = dir_find_separator(parser, length, ":");
    subscript->length = optional_bound(parser, length);
    subscript->step = optional_bound(parser, (struct dir_span){length.end + 1, span.end});
  }
  return subscript;
}

static void read_subscripts(struct dir_parser *parser, struct dir_variable *variable,
                            struct dir_span whole, size_t first) {
  for (size_t i = first; i < whole.end; i = parser->partner[i] + 1) {
    struct dir_subscript *subscript = read_subscript(parser, i);
    IR_PUSH(variable->subscripts, subscript);
    bool is_last = parser->partner[i] + 1 == whole.end;
    if (parser->source->is_cxx && !variable->first_element && (is_last || !subscript->is_index))
      variable->first_element =
          dir_add_operand(parser, DIR_FORM_FIRST_ELEMENT, (struct dir_span){whole.first, i});
    if (variable->subscripts.count > DIR_MAX_RANK)
      dir_error(parser, subscript->at, "a section has at most %d subscripts", DIR_MAX_RANK);
  }
}

static struct dir_variable *read_variable(struct dir_parser *parser, struct dir_span span) {
  struct dir_variable *variable = IR_NEW(struct dir_variable);
  struct dir_span base = {span.first, trailing_subscripts(parser, span)};
  struct path path = read_path(parser, base);
  if (path.end == base.first)
    dir_expected(parser, span.first, "a variable");
  else if (path.end < base.end)
    dir_expected(parser, path.end, "',' or ')'");
  if (dir_failed(parser))
    return variable;

  variable->at = dir_place(parser, span.first);
  variable->text = dir_spell(parser, span);
  variable->base_is_value = is_value(parser, base);
  variable->base =
      dir_add_operand(parser, variable->base_is_value ? DIR_FORM_VALUE : DIR_FORM_ADDRESS, base);
  read_subscripts(parser, variable, span, base.end);
  return variable;
}

void dir_variable_list(struct dir_parser *parser, struct dir_clause *clause, struct dir_span span) {
  dir_spans parts = dir_split(parser, span);
  for (size_t i = 0; i < parts.count; i++)
    IR_PUSH(clause->variables, read_variable(parser, parts.items[i]));
}
