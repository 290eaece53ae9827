/* What Sunway's OpenACC* adds to the grammar of OpenACC.
   SPDX-License-Identifier: GPL-3.0-or-later

   That machine has one memory, and its clauses move blocks of it to each core's scratchpad.  So
   they all become hints, and the directive works in place. */
#include "directive/grammar.h"

#include <stdlib.h>
#include <string.h>

/* The clause that is being read, once more, for another of its arguments. */
static struct dir_clause *repeat_clause(struct dir_parser *parser, const struct dir_clause *model) {
  struct dir_clause *clause = IR_NEW(struct dir_clause);
  *clause = *model;
  IR_PUSH(parser->result.directive->clauses, clause);
  return clause;
}

/* Takes back the clause that is being read, whose arguments are to be clauses of their own. */
static void drop_clause(struct dir_parser *parser) {
  parser->result.directive->clauses.count--;
}

static bool opens_index(const struct dir_parser *parser, size_t at) {
  struct dir_span inside = {at + 1, parser->partner[at]};
  return dir_is(parser, at, "[") && dir_find_separator(parser, inside, ":") == inside.end;
}

/* An index is mostly a loop's counter, which need not even be declared yet. */
void dir_block_list(struct dir_parser *parser, struct dir_clause *clause, struct dir_span span) {
  dir_spans parts = dir_split(parser, span);
  for (size_t i = 0; i < parts.count; i++) {
    struct dir_span part = parts.items[i];
    size_t subscripts = part.first;
    for (size_t at = part.first; at < part.end; at = parser->partner[at] + 1) {
      if (opens_index(parser, at) && subscripts > part.first)
        part.end = subscripts;
      else if (!dir_is(parser, at, "["))
        subscripts = parser->partner[at] + 1;
    }
    dir_variable_list(parser, clause, part);
  }
}

static void read_blocks(struct dir_parser *parser, const struct clause_rule *rule,
                        struct dir_clause *clause, struct dir_span span) {
  (void)rule;
  dir_block_list(parser, clause, span);
}

/* `cache(a, b:16)` */
static void read_cached(struct dir_parser *parser, const struct clause_rule *rule,
                        struct dir_clause *clause, struct dir_span span) {
  dir_spans parts = dir_split(parser, span);
  for (size_t i = 0; i < parts.count; i++) {
    struct dir_span part = parts.items[i];
    size_t colon = dir_find_separator(parser, part, ":");
    read_blocks(parser, rule, clause, (struct dir_span){part.first, colon});
    if (colon < part.end)
      dir_read_value(parser, rule, clause, (struct dir_span){colon + 1, part.end});
  }
}

/* Takes from the end of *SPAN the parentheses that follow a variable, if it has them. */
static bool take_arguments(const struct dir_parser *parser, struct dir_span *span,
                           struct dir_span *inside) {
  for (size_t at = span->first; at < span->end; at = parser->partner[at] + 1)
    if (at > span->first && dir_is(parser, at, "(") && parser->partner[at] + 1 == span->end) {
      *inside = (struct dir_span){at + 1, span->end - 1};
      span->end = at;
      return true;
    }
  return false;
}

/* `dimension order: 2, 1, 3`.  The layout is the schedules' choice, so only its rank is kept. */
static unsigned read_order(struct dir_parser *parser, struct dir_span span) {
  if (!dir_take(parser, &span, "dimension") || !dir_take_label(parser, &span, "order"))
    dir_expected(parser, span.first, "'dimension order:'");
  dir_spans parts = dir_split(parser, span);
  unsigned seen = 0;
  for (size_t i = 0; i < parts.count && !dir_failed(parser); i++) {
    struct dir_span part = parts.items[i];
    char *end;
    unsigned long number = strtoul(dir_text(parser, part.first), &end, 10);
    if (part.end != part.first + 1 || *end || number < 1 || number > parts.count ||
        number > DIR_MAX_RANK || (seen & 1U << number))
      dir_error(parser, dir_place(parser, part.first),
                "'dimension order' must list each number from 1 to %zu once", parts.count);
    else
      seen |= 1U << number;
  }
  return (unsigned)parts.count;
}

/* `swapin(a(dimension order: 1, 2), b)` */
static void read_swapped(struct dir_parser *parser, const struct clause_rule *rule,
                         struct dir_clause *clause, struct dir_span span) {
  dir_spans parts = dir_split(parser, span);
  drop_clause(parser);
  for (size_t i = 0; i < parts.count; i++) {
    struct dir_clause *own = repeat_clause(parser, clause);
    struct dir_span part = parts.items[i], order;
    if (take_arguments(parser, &part, &order))
      own->rank = read_order(parser, order);
    read_blocks(parser, rule, own, part);
  }
}

static void read_shape(struct dir_parser *parser, struct dir_variable *variable,
                       struct dir_span name, struct dir_span span) {
  dir_spans lengths = dir_split(parser, span);
  if (lengths.count > DIR_MAX_RANK)
    dir_error(parser, variable->at, "'dimension' takes at most %d lengths", DIR_MAX_RANK);
  variable->is_shape = true;
  if (parser->source->is_cxx && !dir_failed(parser))
    variable->first_element = dir_add_operand(parser, DIR_FORM_FIRST_ELEMENT, name);
  for (size_t i = 0; i < lengths.count; i++) {
    struct dir_subscript *subscript = IR_NEW(struct dir_subscript);
    subscript->at = dir_place(parser, lengths.items[i].first);
    subscript->length = dir_expression(parser, DIR_FORM_VALUE, lengths.items[i]);
    IR_PUSH(variable->subscripts, subscript);
  }
}

/* `dimension(p(n), q(n + 1, m))` */
static void read_shapes(struct dir_parser *parser, const struct clause_rule *rule,
                        struct dir_clause *clause, struct dir_span span) {
  (void)rule;
  dir_spans parts = dir_split(parser, span);
  for (size_t i = 0; i < parts.count && !dir_failed(parser); i++) {
    struct dir_span name = parts.items[i], lengths;
    if (!take_arguments(parser, &name, &lengths) || dir_is(parser, name.end - 1, "]")) {
      dir_error(parser, dir_place(parser, name.first),
                "'dimension' needs a name and its lengths in parentheses, as in 'p(n, m)'");
      return;
    }
    dir_variable_list(parser, clause, name);
    read_shape(parser, clause->variables.items[i], name, lengths);
  }
}

/* Takes `name:` from the front of *SPAN, and returns that name or null. */
static const char *take_counter(const struct dir_parser *parser, struct dir_span *span) {
  const char *name = dir_text(parser, span->first);
  return dir_is_word(parser, span->first) && dir_take_label(parser, span, name) ? name : NULL;
}

/* `tilemask(a, j:b)` */
static void read_masks(struct dir_parser *parser, const struct clause_rule *rule,
                       struct dir_clause *clause, struct dir_span span) {
  dir_spans parts = dir_split(parser, span);
  const char *counter = NULL;
  drop_clause(parser);
  for (size_t i = 0; i < parts.count; i++) {
    struct dir_clause *own = repeat_clause(parser, clause);
    const char *named = take_counter(parser, &parts.items[i]);
    own->counter = counter = named ? named : counter;
    read_blocks(parser, rule, own, parts.items[i]);
  }
}

/* `tile(8)`, or `tile(y:1, x:10)` */
static void read_tiles(struct dir_parser *parser, const struct clause_rule *rule,
                       struct dir_clause *clause, struct dir_span span) {
  if (dir_find_separator(parser, span, ":") == span.end) {
    dir_read_tile(parser, rule, clause, span);
    return;
  }
  dir_spans parts = dir_split(parser, span);
  drop_clause(parser);
  for (size_t i = 0; i < parts.count; i++) {
    struct dir_clause *own = repeat_clause(parser, clause);
    own->counter = take_counter(parser, &parts.items[i]);
    dir_read_tile(parser, rule, own, parts.items[i]);
  }
}

static void read_anything(struct dir_parser *parser, const struct clause_rule *rule,
                          struct dir_clause *clause, struct dir_span span) {
  (void)parser, (void)rule, (void)clause, (void)span;
}

static const struct clause_rule annotations[] = {
    HINT("dimension", 0, EXTENT, read_shapes, NEEDS_ARGUMENTS, 0),
    HINT("entire", 0, WHOLE, read_blocks, NEEDS_ARGUMENTS, 0),
    HINT("readonly", 0, READ_ONLY, read_blocks, NEEDS_ARGUMENTS, TO),
    HINT("tilemask", 0, UNTILED, read_masks, NEEDS_ARGUMENTS, 0),
    HINT("slice", 0, OTHER, read_anything, NEEDS_ARGUMENTS, 0),
    HINT("co_compute", 0, OTHER, NULL, MAY_BE_BARE, 0),
};

static void skip_annotation(struct dir_parser *parser, size_t name, struct dir_span *rest) {
  struct dir_guess guess = {.wrong = dir_text(parser, name)};
  for (size_t i = 0; i < DIR_COUNT(annotations); i++)
    dir_consider(&guess, annotations[i].name);
  struct dir_warning *warning = IR_NEW(struct dir_warning);
  *warning = (struct dir_warning){
      dir_place(parser, name),
      ir_format("unknown annotation '%s' is skipped%s", guess.wrong, dir_suggestion(&guess))};
  IR_PUSH(parser->result.warnings, warning);
  rest->first = dir_find_separator(parser, *rest, ";");
}

static void read_annotation(struct dir_parser *parser, struct dir_span *rest) {
  size_t name = rest->first++;
  if (!dir_is_word(parser, name))
    dir_expected(parser, name, "an annotation");
  dir_take(parser, rest, "=");
  for (size_t i = 0; i < DIR_COUNT(annotations); i++)
    if (dir_is(parser, name, annotations[i].name)) {
      dir_read_clause(parser, &annotations[i], rest);
      return;
    }
  skip_annotation(parser, name, rest);
}

static void read_annotations(struct dir_parser *parser, const struct clause_rule *rule,
                             struct dir_clause *clause, struct dir_span span) {
  (void)rule, (void)clause;
  drop_clause(parser);
  while (!dir_failed(parser) && !dir_is_empty(span))
    if (!dir_take(parser, &span, ";") && !dir_take(parser, &span, ","))
      read_annotation(parser, &span);
}

enum { STAGING = REGION | LOOP };

static const struct clause_rule clause_rules[] = {
    NEEDS("local", PARALLEL | SERIAL | LOOP, PRIVATE, dir_read_variables, NULL),
    HINT("cache", STAGING, CACHE, read_cached, NEEDS_ARGUMENTS, TO | FROM),
    HINT("packin", STAGING, BLOCKS, read_blocks, NEEDS_ARGUMENTS, TO),
    HINT("packout", STAGING, BLOCKS, read_blocks, NEEDS_ARGUMENTS, FROM),
    HINT("pack", STAGING, BLOCKS, read_blocks, NEEDS_ARGUMENTS, TO | FROM),
    HINT("swapin", STAGING, TRANSPOSE, read_swapped, NEEDS_ARGUMENTS, TO),
    HINT("swapout", STAGING, TRANSPOSE, read_swapped, NEEDS_ARGUMENTS, FROM),
    HINT("swap", STAGING, TRANSPOSE, read_swapped, NEEDS_ARGUMENTS, TO | FROM),
    HINT("annotate", STAGING, OTHER, read_annotations, NEEDS_ARGUMENTS, 0),
    HINT("index", DATA, OTHER, read_anything, NEEDS_ARGUMENTS, 0),
    HINT("tile", LOOP, TILE, read_tiles, NEEDS_ARGUMENTS, 0),
};

/* It gives up a core of the host between regions.  Like `cache`, it needs no code. */
static const struct directive_rule directive_rules[] = {{"schedyield", NULL, DIR_CACHE, NULL}};

const struct grammar dir_sunway = GRAMMAR(directive_rules, clause_rules);

static bool is_reduced(const struct directive *directive, const struct dir_variable *variable) {
  IR_EACH (clause, directive->clauses)
    IR_EACH (other, clause->variables)
      if (clause->kind == DIR_CLAUSE_REDUCTION && strcmp(other->text, variable->text) == 0)
        return true;
  return false;
}

void dir_merge_locals(struct directive *directive) {
  IR_EACH (clause, directive->clauses) {
    if (strcmp(clause->name, "local") != 0 || clause->kind != DIR_CLAUSE_PRIVATE)
      continue;
    size_t kept = 0;
    IR_EACH (variable, clause->variables)
      if (!is_reduced(directive, variable))
        clause->variables.items[kept++] = variable;
    clause->variables.count = kept;
    clause->kind = kept ? DIR_CLAUSE_PRIVATE : DIR_CLAUSE_HINT;
  }
}

/* OpenACC has `tile` too, but with no names; and PGI has `local` where it means `create`. */
static bool is_own_clause(const struct dir_parser *parser, size_t at) {
  if (dir_is(parser, at, "tile")) {
    struct dir_span rest = {at + 1, parser->source->count}, inside;
    return dir_take_parentheses(parser, &rest, &inside) &&
           dir_find_separator(parser, inside, ":") < inside.end;
  }
  if (dir_is(parser, at, "local"))
    return dir_is(parser, 0, "parallel") || dir_is(parser, 0, "serial") ||
           dir_is(parser, 0, "loop");
  for (size_t i = 0; i < DIR_COUNT(clause_rules); i++)
    if (dir_is(parser, at, clause_rules[i].name))
      return true;
  return false;
}

bool dir_has_sunway_form(const struct dir_parser *parser) {
  size_t count = parser->source->count;
  for (size_t at = 1; at < count; at = parser->partner[at] + 1)
    if (is_own_clause(parser, at))
      return true;
  for (size_t at = 0; at < count; at++)
    if (dir_is(parser, at, "[") && dir_is(parser, at + 1, "*") && dir_is(parser, at + 2, "]"))
      return true;
  return dir_is(parser, 0, directive_rules[0].word);
}
