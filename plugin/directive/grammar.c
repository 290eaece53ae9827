/* Reads a `#pragma acc` by the tables of OpenACC and of the dialects that extend it.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "directive/grammar.h"

/* The rules of DIALECT come before OpenACC's. */
static const struct clause_rule *find_clause_rule(struct dir_parser *parser,
                                                  const struct grammar *dialect, size_t index) {
  const struct directive *directive = parser->result.directive;
  const struct grammar *const grammars[] = {dialect, &dir_openacc, &dir_sunway};
  unsigned constructs = 1U << directive->construct | (directive->has_loop ? LOOP : 0);
  struct dir_guess guess = {.wrong = dir_text(parser, index)};
  bool exists = false;
  for (size_t g = 0; g < DIR_COUNT(grammars); g++)
    for (size_t i = 0; i < grammars[g]->clause_count; i++) {
      const struct clause_rule *rule = &grammars[g]->clauses[i];
      bool matches = dir_is(parser, index, rule->name);
      if (matches && (rule->constructs & constructs))
        return rule;
      exists |= matches;
    }
  for (size_t g = 0; g < DIR_COUNT(grammars); g++)
    for (size_t i = 0; i < grammars[g]->clause_count; i++)
      if (grammars[g]->clauses[i].constructs & constructs)
        dir_consider(&guess, grammars[g]->clauses[i].name);
  if (dir_is_compute(directive) && directive->clauses.count == 0 && !directive->has_loop) {
    dir_consider(&guess, "loop");
    if (dir_is(parser, index, "for")) /* OpenMP's word for it */
      guess.best = "loop";
  }

  if (!dir_is_word(parser, index))
    dir_expected(parser, index, "a clause");
  else if (exists)
    dir_error(parser, dir_place(parser, index), "'%s' is not allowed on '%s'", guess.wrong,
              directive->name);
  else
    dir_error(parser, dir_place(parser, index), "unknown clause '%s'%s", guess.wrong,
              dir_suggestion(&guess));
  return NULL;
}

void dir_read_clause(struct dir_parser *parser, const struct clause_rule *rule,
                     struct dir_span *rest) {
  struct dir_clause *clause = IR_NEW(struct dir_clause);
  clause->kind = rule->kind;
  clause->at = dir_place(parser, rest->first - 1);
  clause->name = rule->name;
  clause->devices = DIR_DEVICE_ALL;
  clause->map_flags = rule->map_flags;
  clause->hint = rule->hint;
  IR_PUSH(parser->result.directive->clauses, clause);

  struct dir_span inside;
  if (!dir_take_parentheses(parser, rest, &inside)) {
    if (rule->arguments == NEEDS_ARGUMENTS)
      dir_error(parser, clause->at, "'%s' needs an argument in parentheses", rule->name);
  } else if (rule->read) {
    rule->read(parser, rule, clause, inside);
  } else {
    dir_error(parser, clause->at, "'%s' takes no argument on '%s'", rule->name,
              parser->result.directive->name);
  }
}

/* The rule of GRAMMAR whose whole name starts the directive, or null. */
static const struct directive_rule *own_directive(const struct dir_parser *parser,
                                                  const struct grammar *grammar) {
  for (size_t i = 0; i < grammar->directive_count; i++) {
    const struct directive_rule *rule = &grammar->directives[i];
    if (dir_is(parser, 0, rule->word) &&
        (!rule->second_word || dir_is(parser, 1, rule->second_word)))
      return rule;
  }
  return NULL;
}

static const struct directive_rule *find_directive_rule(struct dir_parser *parser) {
  struct dir_guess guess = {.wrong = dir_text(parser, 0)};
  for (size_t i = 0; i < dir_openacc.directive_count; i++)
    if (dir_is(parser, 0, dir_openacc.directives[i].word))
      return &dir_openacc.directives[i];
  for (size_t i = 0; i < dir_openacc.directive_count; i++)
    dir_consider(&guess, dir_openacc.directives[i].word);
  if (dir_is_word(parser, 0))
    dir_error(parser, dir_place(parser, 0), "unknown OpenACC directive '%s'%s", guess.wrong,
              dir_suggestion(&guess));
  else
    dir_expected(parser, 0, "the name of an OpenACC directive");
  return NULL;
}

static void read_name(struct dir_parser *parser, const struct grammar *dialect,
                      const struct directive_rule *rule, struct dir_span *rest) {
  struct directive *directive = IR_NEW(struct directive);
  parser->result.directive = directive;
  directive->construct = rule->construct;
  directive->at = dir_place(parser, rest->first++);
  if (rule->second_word && !dir_take(parser, rest, rule->second_word))
    dir_expected(parser, rest->first, ir_format("'%s'", rule->second_word));
  directive->has_loop = rule->construct == DIR_LOOP;
  if (dir_is_compute(directive))
    directive->has_loop =
        dir_take(parser, rest, "loop") || (dialect == &dir_legacy && dir_take(parser, rest, "for"));
  directive->in_place = dialect == &dir_sunway || parser->source->in_place;
  directive->name = dir_spell(parser, (struct dir_span){0, rest->first});
}

static void read_directive(struct dir_parser *parser, const struct grammar *dialect) {
  struct dir_span rest = {0, parser->source->count}, name;
  const struct directive_rule *rule = own_directive(parser, dialect);
  if (!rule && !(rule = find_directive_rule(parser)))
    return;
  read_name(parser, dialect, rule, &rest);
  if (dir_failed(parser))
    return;
  if (rule->list)
    dir_read_clause(parser, rule->list, &rest);
  else if (rule->construct == DIR_ROUTINE && dir_take_parentheses(parser, &rest, &name))
    parser->result.directive->routine = dir_qualified_name(parser, name);

  while (!dir_failed(parser) && !dir_is_empty(rest)) {
    /* A semicolon at the very end is a common slip, and harmless. */
    if (dir_take(parser, &rest, ",") ||
        (rest.first + 1 == rest.end && dir_take(parser, &rest, ";")))
      continue;
    const struct clause_rule *clause = find_clause_rule(parser, dialect, rest.first++);
    if (clause)
      dir_read_clause(parser, clause, &rest);
  }
}

static const struct grammar *dialect_of(const struct dir_parser *parser) {
  if (own_directive(parser, &dir_legacy))
    return &dir_legacy;
  return dir_has_sunway_form(parser) ? &dir_sunway : &dir_openacc;
}

struct dir_result dir_parse_openacc(const struct dir_source *source) {
  struct dir_parser parser = dir_start(source);
  const struct grammar *dialect = dir_failed(&parser) ? &dir_openacc : dialect_of(&parser);
  read_directive(&parser, dialect);
  if (!dir_failed(&parser) && dialect == &dir_sunway)
    dir_merge_locals(parser.result.directive);
  if (!dir_failed(&parser))
    dir_check(&parser);
  if (dir_failed(&parser))
    return parser.result;
  if (dialect == &dir_legacy)
    dir_restate_legacy(parser.result.directive);
  if (parser.result.directive->in_place)
    dir_work_in_place(parser.result.directive);
  return parser.result;
}
