/* The directives of PGI's Accelerator model, which OpenACC grew out of.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "directive/grammar.h"

#include <string.h>

/* With a width these cut the loop into strips, and say nothing of the loop over the strips. */
static void read_strip(struct dir_parser *parser, const struct clause_rule *rule,
                       struct dir_clause *clause, struct dir_span span) {
  clause->kind = DIR_CLAUSE_HINT;
  clause->hint = IR_HINT_OTHER;
  dir_read_value(parser, rule, clause, span);
}

/* The first two are only the lists of the directives of those names. */
static const struct clause_rule clause_rules[] = {
    MAP("updatein", 0, TO, NULL),
    MAP("updateout", 0, FROM, NULL),
    MAY_HAVE("parallel", LOOP, GANG, dir_read_value, NULL),
    MAY_HAVE("seq", LOOP, SEQ, read_strip, NULL),
    MAY_HAVE("host", LOOP, SEQ, read_strip, NULL),
    HINT("unroll", LOOP, OTHER, dir_read_value, NEEDS_ARGUMENTS, 0),
    HINT("kernel", LOOP, OTHER, NULL, MAY_BE_BARE, 0),
    HINT("shortloop", LOOP, OTHER, NULL, MAY_BE_BARE, 0),
    NEEDS("cache", LOOP, CACHE, dir_read_variables, NULL),
};

static const struct directive_rule directive_rules[] = {
    {"region", NULL, DIR_KERNELS, NULL},
    {"for", NULL, DIR_LOOP, NULL},
    {"data", "region", DIR_DATA, NULL},
    {"updatein", NULL, DIR_UPDATE, &clause_rules[0]},
    {"updateout", NULL, DIR_UPDATE, &clause_rules[1]},
};

const struct grammar dir_legacy = GRAMMAR(directive_rules, clause_rules);

/* `present`, `pcopy`, `create` and their kin came with OpenACC, and so with its lengths. */
static bool has_later_clause(const struct directive *directive) {
  static const char *const early[] = {"copy",  "copyin",   "copyout",
                                      "local", "updatein", "updateout"};
  IR_EACH (clause, directive->clauses) {
    bool is_early = clause->kind != DIR_CLAUSE_MAP;
    for (size_t i = 0; i < DIR_COUNT(early); i++)
      is_early |= strcmp(clause->name, early[i]) == 0;
    if (!is_early)
      return true;
  }
  return false;
}

void dir_restate_legacy(struct directive *directive) {
  directive->ranges_end_at_last = !has_later_clause(directive);
  /* Programs disagree on what their bounds mean, so a region's own subscripts come first. */
  IR_EACH (clause, directive->clauses)
    if (dir_is_compute(directive) && clause->kind == DIR_CLAUSE_MAP &&
        (clause->map_flags & (TO | FROM))) {
      clause->kind = DIR_CLAUSE_HINT;
      clause->hint = IR_HINT_EXTENT;
    }
}
