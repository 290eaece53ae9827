/* Parses the tokens of one directive.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_DIRECTIVE_PARSE_H
#define OFFRAMP_DIRECTIVE_PARSE_H

#include "directive/directive.h"

#ifdef __cplusplus
extern "C" {
#endif

enum dir_token_kind { DIR_TOKEN_WORD, DIR_TOKEN_STRING, DIR_TOKEN_OTHER };

struct dir_token {
  enum dir_token_kind kind;
  const char *text; /* punctuation has its usual spelling: never a digraph, nor `and` */
  dir_location at;
};

/* What follows `#pragma acc`, or `#pragma` for LEO, with macros expanded. */
struct dir_source {
  const struct dir_token *tokens;
  size_t count;
  dir_location at;
  bool is_cxx;
  bool in_place; /* whatever its clauses; see struct directive */
};

/* The tokens from FIRST up to END. */
struct dir_span {
  size_t first, end;
};

/* What the compiler is to make of an operand's tokens. */
enum dir_operand_form {
  DIR_FORM_VALUE,
  DIR_FORM_CONDITION,     /* zero or one */
  DIR_FORM_INTEGER,       /* from any number or pointer */
  DIR_FORM_ADDRESS,       /* &(tokens) */
  DIR_FORM_FIRST_ELEMENT, /* &(tokens)[0] */
};

struct dir_operand_source {
  enum dir_operand_form form;
  struct dir_span tokens; /* never empty, and its brackets are balanced */
};

struct dir_warning {
  dir_location at;
  const char *text;
};

struct dir_result {
  /* With an error it has no meaning but its `construct`, and is null if even that is unknown. */
  struct directive *directive;
  IR_VEC(struct dir_operand_source) operands; /* operand 1 comes first */
  const char *error;                          /* the first one, or null */
  dir_location error_at;
  IR_VEC(struct dir_warning *) warnings;
};

struct dir_result dir_parse_openacc(const struct dir_source *source);
struct dir_result dir_parse_leo(const struct dir_source *source);

#ifdef __cplusplus
}
#endif
#endif
