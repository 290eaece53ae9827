/* The grammar of Intel's Language Extensions for Offload, for C and C++.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "directive/parser.h"

enum { REGION = 1 << 0, TRANSFER = 1 << 1, WAIT = 1 << 2, ANY = REGION | TRANSFER | WAIT };
enum { TO = OFFRAMP_MAP_TO, FROM = OFFRAMP_MAP_FROM };

/* What belongs to other models, or to the last releases of icc alone. */
static bool refuse_by_name(struct dir_parser *parser, size_t index) {
  static const struct {
    const char *word, *remedy;
  } refused[] = {
      {"stream", "use 'signal' and 'wait'"},
      {"targetptr", "allocate in a region, and keep the pointer with 'nocopy'"},
      {"preallocated", "allocate in a region, and keep the pointer with 'nocopy'"},
      {"extent", "transfer each element's data with a directive of its own"},
      {"into_extent", "transfer each element's data with a directive of its own"},
      {"alloc_extent", "transfer each element's data with a directive of its own"},
      {"pin", "use 'in', 'out' or 'inout'"},
      {"gfx", "only 'target(mic)' is"},
  };
  for (size_t i = 0; i < DIR_COUNT(refused); i++)
    if (dir_is(parser, index, refused[i].word)) {
      dir_error(parser, dir_place(parser, index), "'%s' is not supported; %s", refused[i].word,
                refused[i].remedy);
      return true;
    }
  return false;
}

static void refuse_word(struct dir_parser *parser, size_t index, const char *kind,
                        const struct dir_guess *guess) {
  if (!dir_is_word(parser, index))
    dir_expected(parser, index, ir_format("a %s", kind));
  else if (!refuse_by_name(parser, index))
    dir_error(parser, dir_place(parser, index), "unknown %s '%s'%s", kind, guess->wrong,
              dir_suggestion(guess));
}

/* The parentheses after the word that *REST was just moved past. */
static struct dir_span take_arguments(struct dir_parser *parser, struct dir_span *rest) {
  size_t word = rest->first - 1;
  struct dir_span inside = {rest->first, rest->first};
  if (!dir_take_parentheses(parser, rest, &inside))
    dir_error(parser, dir_place(parser, word), "'%s' needs an argument in parentheses",
              dir_text(parser, word));
  return inside;
}

static void expect_end(struct dir_parser *parser, struct dir_span rest) {
  if (!dir_is_empty(rest))
    dir_expected(parser, rest.first, "')'");
}

/* ---- Data clauses ---- */

static const struct dir_variable *read_one_variable(struct dir_parser *parser,
                                                    struct dir_span span) {
  struct dir_clause list = {0};
  dir_variable_list(parser, &list, span);
  if (list.variables.count > 1)
    dir_error(parser, list.variables.items[1]->at, "'%s' takes one variable",
              dir_text(parser, span.first - 2));
  return list.variables.items[0];
}

static void read_modifier(struct dir_parser *parser, struct dir_terms *terms,
                          struct dir_span *rest) {
  const struct {
    const char *name;
    dir_operand *operand;
    enum dir_operand_form form;
    const struct dir_variable **variable;
  } modifiers[] = {
      {"length", &terms->length, DIR_FORM_INTEGER, NULL},
      {"align", &terms->align, DIR_FORM_INTEGER, NULL},
      {"alloc_if", &terms->allocates, DIR_FORM_CONDITION, NULL},
      {"free_if", &terms->frees, DIR_FORM_CONDITION, NULL},
      {"alloc", NULL, DIR_FORM_VALUE, &terms->room},
      {"into", NULL, DIR_FORM_VALUE, &terms->into},
  };
  size_t word = rest->first++, i = 0;
  struct dir_guess guess = {.wrong = dir_text(parser, word)};
  for (; i < DIR_COUNT(modifiers) && !dir_is(parser, word, modifiers[i].name); i++)
    dir_consider(&guess, modifiers[i].name);
  if (i == DIR_COUNT(modifiers)) {
    refuse_word(parser, word, "modifier", &guess);
    return;
  }
  if (modifiers[i].operand ? *modifiers[i].operand != 0 : *modifiers[i].variable != NULL)
    dir_error(parser, dir_place(parser, word), "more than one '%s' modifier", guess.wrong);
  struct dir_span inside = take_arguments(parser, rest);
  if (dir_failed(parser))
    return;
  if (modifiers[i].operand)
    *modifiers[i].operand = dir_expression(parser, modifiers[i].form, inside);
  else
    *modifiers[i].variable = read_one_variable(parser, inside);
}

static void check_terms(struct dir_parser *parser, const struct dir_clause *clause) {
  const struct dir_terms *terms = &clause->terms;
  if (terms->into && clause->map_flags != TO && clause->map_flags != FROM)
    dir_error(parser, terms->into->at, "'into' is allowed only in 'in' and 'out'");
  if ((terms->into || terms->room) && clause->variables.count > 1)
    dir_error(parser, clause->variables.items[1]->at, "a clause with '%s' takes one variable",
              terms->into ? "into" : "alloc");
  if (terms->room && terms->room->subscripts.count == 0)
    dir_error(parser, terms->room->at, "'alloc' needs a range, such as [0:n]");
}

static void read_data(struct dir_parser *parser, struct dir_clause *clause, struct dir_span span) {
  size_t colon = dir_find_separator(parser, span, ":");
  dir_variable_list(parser, clause, (struct dir_span){span.first, colon});
  struct dir_span rest = {colon + 1, span.end};
  while (!dir_failed(parser) && !dir_is_empty(rest))
    if (!dir_take(parser, &rest, ",") && !dir_take(parser, &rest, ":"))
      read_modifier(parser, &clause->terms, &rest);
  if (!dir_failed(parser))
    check_terms(parser, clause);
}

/* ---- Other clauses ---- */

static void take_mic(struct dir_parser *parser, struct dir_span *span) {
  if (!dir_take(parser, span, "mic") && !dir_take(parser, span, "MIC") &&
      !refuse_by_name(parser, span->first))
    dir_expected(parser, span->first, "'mic'");
}

static void read_target(struct dir_parser *parser, struct dir_clause *clause,
                        struct dir_span span) {
  take_mic(parser, &span);
  if (dir_take(parser, &span, ":"))
    IR_PUSH(clause->values, dir_expression(parser, DIR_FORM_VALUE, span));
  else
    expect_end(parser, span);
}

static void read_tags(struct dir_parser *parser, struct dir_clause *clause, struct dir_span span) {
  dir_spans parts = dir_split(parser, span);
  for (size_t i = 0; i < parts.count; i++)
    IR_PUSH(clause->values, dir_expression(parser, DIR_FORM_INTEGER, parts.items[i]));
}

static const struct clause_rule {
  const char *name;
  unsigned directives;
  enum dir_clause_kind kind;
  /* Null if it is bare or, with `has_value`, takes one expression of that form. */
  void (*read)(struct dir_parser *parser, struct dir_clause *clause, struct dir_span span);
  unsigned map_flags;
  bool has_value;
  enum dir_operand_form form;
} clause_rules[] = {
    {"in", REGION | TRANSFER, DIR_CLAUSE_MOVE, read_data, .map_flags = TO},
    {"out", REGION | TRANSFER, DIR_CLAUSE_MOVE, read_data, .map_flags = FROM},
    {"inout", REGION | TRANSFER, DIR_CLAUSE_MOVE, read_data, .map_flags = TO | FROM},
    {"nocopy", REGION | TRANSFER, DIR_CLAUSE_MOVE, read_data, .map_flags = 0},
    {"target", ANY, DIR_CLAUSE_TARGET, .read = read_target},
    {"wait", ANY, DIR_CLAUSE_WAIT, .read = read_tags},
    {"signal", ANY, DIR_CLAUSE_ASYNC, .has_value = true, .form = DIR_FORM_INTEGER},
    {"if", ANY, DIR_CLAUSE_IF, .has_value = true, .form = DIR_FORM_CONDITION},
    {"status", ANY, DIR_CLAUSE_STATUS, .has_value = true, .form = DIR_FORM_ADDRESS},
    {"optional", ANY, .kind = DIR_CLAUSE_OPTIONAL},
    {"mandatory", ANY, .kind = DIR_CLAUSE_MANDATORY},
};

static const struct clause_rule *find_clause_rule(struct dir_parser *parser, size_t index) {
  struct dir_guess guess = {.wrong = dir_text(parser, index)};
  for (size_t i = 0; i < DIR_COUNT(clause_rules); i++) {
    if (dir_is(parser, index, clause_rules[i].name))
      return &clause_rules[i];
    dir_consider(&guess, clause_rules[i].name);
  }
  refuse_word(parser, index, "clause", &guess);
  return NULL;
}

static void read_clause(struct dir_parser *parser, unsigned place, struct dir_span *rest) {
  struct directive *directive = parser->result.directive;
  size_t word = rest->first++;
  const struct clause_rule *rule = find_clause_rule(parser, word);
  if (!rule)
    return;
  struct dir_clause *clause = IR_NEW(struct dir_clause);
  *clause = (struct dir_clause){rule->kind, dir_place(parser, word), rule->name, DIR_DEVICE_ALL,
                                .map_flags = rule->map_flags};
  if (!(rule->directives & place))
    dir_error(parser, clause->at, "'%s' is not allowed on '%s'", rule->name, directive->name);
  if (rule->kind != DIR_CLAUSE_MOVE && rule->kind != DIR_CLAUSE_WAIT &&
      dir_find(directive, rule->kind))
    dir_error(parser, clause->at, "more than one '%s' clause", rule->name);
  IR_PUSH(directive->clauses, clause);
  if (!rule->read && !rule->has_value)
    return;
  struct dir_span inside = take_arguments(parser, rest);
  if (dir_failed(parser))
    return;
  if (rule->read)
    rule->read(parser, clause, inside);
  else
    IR_PUSH(clause->values, dir_expression(parser, rule->form, inside));
}

/* ---- Directives ---- */

static void read_clauses(struct dir_parser *parser, unsigned place, struct dir_span rest) {
  const struct directive *directive = parser->result.directive;
  while (!dir_failed(parser) && !dir_is_empty(rest))
    if (!dir_take(parser, &rest, ",") && !dir_take(parser, &rest, ";"))
      read_clause(parser, place, &rest);

  const struct dir_clause *optional = dir_find(directive, DIR_CLAUSE_OPTIONAL);
  if (optional && dir_find(directive, DIR_CLAUSE_MANDATORY))
    dir_error(parser, optional->at, "'optional' conflicts with 'mandatory'");
  if (!dir_find(directive, DIR_CLAUSE_TARGET))
    dir_error(parser, directive->at, "'%s' needs a 'target(mic)' clause", directive->name);
  if (place == WAIT && !dir_find(directive, DIR_CLAUSE_WAIT))
    dir_error(parser, directive->at, "'%s' needs a 'wait' clause", directive->name);
}

static void read_marking(struct dir_parser *parser, struct dir_span rest) {
  struct dir_marking *marking = &parser->result.directive->marking;
  struct dir_span inside = take_arguments(parser, &rest);
  dir_take(parser, &rest, ";");
  if (!dir_is_empty(rest))
    dir_expected(parser, rest.first, "the end of the directive");
  marking->pops = dir_take(parser, &inside, "pop");
  if (!marking->pops) {
    marking->pushes = dir_take(parser, &inside, "push");
    dir_take(parser, &inside, ",");
    if (!dir_take(parser, &inside, "target"))
      dir_expected(parser, inside.first, "'push', 'pop' or 'target'");
    if (dir_failed(parser))
      return;
    struct dir_span target = take_arguments(parser, &inside);
    marking->is_on = !dir_take(parser, &target, "none");
    if (marking->is_on)
      take_mic(parser, &target);
    if (!dir_take(parser, &target, ":"))
      expect_end(parser, target);
  }
  expect_end(parser, inside);
}

struct dir_result dir_parse_leo(const struct dir_source *source) {
  struct dir_parser parser = dir_start(source);
  parser.allows_strides = true;
  struct directive *directive = parser.result.directive = IR_NEW(struct directive);
  directive->at = dir_place(&parser, 0);
  directive->name = dir_text(&parser, 0);
  bool is_region = dir_is(&parser, 0, "offload"), marks = dir_is(&parser, 0, "offload_attribute");
  directive->construct = is_region ? DIR_OFFLOAD : marks ? DIR_MARKING : DIR_TRANSFER;
  if (dir_failed(&parser))
    return parser.result;

  struct dir_span rest = {1, source->count};
  if (marks)
    read_marking(&parser, rest);
  else if (is_region)
    read_clauses(&parser, REGION, rest);
  else
    read_clauses(&parser, dir_is(&parser, 0, "offload_wait") ? WAIT : TRANSFER, rest);
  return parser.result;
}
