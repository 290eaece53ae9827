/* The tables that describe `#pragma acc`, for OpenACC and for the dialects that extend it.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_DIRECTIVE_GRAMMAR_H
#define OFFRAMP_DIRECTIVE_GRAMMAR_H

#include "directive/parser.h"

struct clause_rule;
typedef void argument_reader(struct dir_parser *parser, const struct clause_rule *rule,
                             struct dir_clause *clause, struct dir_span span);

enum arguments { NEEDS_ARGUMENTS, MAY_BE_BARE };

struct clause_rule {
  const char *name;
  unsigned constructs; /* a bit for each one that takes it */
  enum dir_clause_kind kind;
  argument_reader *read; /* null if it is always bare */
  enum arguments arguments;
  unsigned map_flags;
  const char *label; /* may open the arguments, as `zero` does in `create(zero: a)` */
  enum ir_hint_kind hint;
};

enum {
  PARALLEL = 1 << DIR_PARALLEL,
  KERNELS = 1 << DIR_KERNELS,
  SERIAL = 1 << DIR_SERIAL,
  LOOP = 1 << DIR_LOOP,
  ATOMIC = 1 << DIR_ATOMIC,
  DATA = 1 << DIR_DATA,
  HOST_DATA = 1 << DIR_HOST_DATA,
  ENTER = 1 << DIR_ENTER_DATA,
  EXIT = 1 << DIR_EXIT_DATA,
  UPDATE = 1 << DIR_UPDATE,
  WAIT = 1 << DIR_WAIT,
  SET = 1 << DIR_SET,
  DECLARE = 1 << DIR_DECLARE,
  ROUTINE = 1 << DIR_ROUTINE,
  COMPUTE = PARALLEL | KERNELS | SERIAL,
  REGION = COMPUTE | DATA,
  QUEUED = REGION | ENTER | EXIT | UPDATE,
  DEVICE = 1 << DIR_INIT | 1 << DIR_SHUTDOWN | SET,
};

enum { TO = OFFRAMP_MAP_TO, FROM = OFFRAMP_MAP_FROM, PRESENT = OFFRAMP_MAP_PRESENT };

#define BARE(name, constructs, kind)                                                               \
  { name, constructs, DIR_CLAUSE_##kind, NULL, MAY_BE_BARE, 0, NULL, 0 }
#define NEEDS(name, constructs, kind, read, label)                                                 \
  { name, constructs, DIR_CLAUSE_##kind, read, NEEDS_ARGUMENTS, 0, label, 0 }
#define MAY_HAVE(name, constructs, kind, read, label)                                              \
  { name, constructs, DIR_CLAUSE_##kind, read, MAY_BE_BARE, 0, label, 0 }
#define MAP(name, constructs, flags, label)                                                        \
  { name, constructs, DIR_CLAUSE_MAP, dir_read_variables, NEEDS_ARGUMENTS, flags, label, 0 }
#define HINT(name, constructs, kind, read, arguments, flags)                                       \
  { name, constructs, DIR_CLAUSE_HINT, read, arguments, flags, NULL, IR_HINT_##kind }

struct directive_rule {
  const char *word, *second_word;
  enum dir_construct construct;
  const struct clause_rule *list; /* how to read parentheses that follow the name */
};

struct grammar {
  const struct directive_rule *directives;
  size_t directive_count;
  const struct clause_rule *clauses;
  size_t clause_count;
};
#define GRAMMAR(directives, clauses)                                                               \
  { directives, DIR_COUNT(directives), clauses, DIR_COUNT(clauses) }

/* ---- grammar.c ---- */

/* Adds a clause to the directive.  Its name is the token just before *REST. */
void dir_read_clause(struct dir_parser *parser, const struct clause_rule *rule,
                     struct dir_span *rest);

/* ---- openacc.c ---- */

extern const struct grammar dir_openacc;
argument_reader dir_read_variables, dir_read_value, dir_read_tile;

/* ---- sunway.c ---- */

extern const struct grammar dir_sunway;
bool dir_has_sunway_form(const struct dir_parser *parser);
/* Takes from `local` the variables that a reduction has given copies already. */
void dir_merge_locals(struct directive *directive);
/* As dir_variable_list, but a block such as `a[i][*]` stands for its whole array. */
void dir_block_list(struct dir_parser *parser, struct dir_clause *clause, struct dir_span span);

/* ---- legacy.c ---- */

extern const struct grammar dir_legacy;
/* Gives the standard clauses of DIRECTIVE the meaning that they had before OpenACC. */
void dir_restate_legacy(struct directive *directive);

#endif
