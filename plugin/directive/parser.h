/* What the grammars of all dialects share: spans of tokens, operands, variables and errors.
   SPDX-License-Identifier: GPL-3.0-or-later

   Only the first error is kept.  Every function here is safe to call after one, so a grammar tests
   for failure only where it would otherwise not advance. */
#ifndef OFFRAMP_DIRECTIVE_PARSER_H
#define OFFRAMP_DIRECTIVE_PARSER_H

#include "directive/parse.h"

#define DIR_COUNT(array) (sizeof(array) / sizeof *(array))

struct dir_parser {
  const struct dir_source *source;
  size_t *partner; /* of an opening bracket, its closing one; of any other token, itself */
  bool allows_strides;
  struct dir_result result;
};

typedef IR_VEC(struct dir_span) dir_spans;

/* Pairs the brackets.  After an error in this, use no span that reaches inside brackets. */
struct dir_parser dir_start(const struct dir_source *source);
void dir_error(struct dir_parser *parser, dir_location at, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* "expected WHAT before" the token at INDEX. */
void dir_expected(struct dir_parser *parser, size_t index, const char *what);

static inline bool dir_failed(const struct dir_parser *parser) {
  return parser->result.error != NULL;
}

static inline bool dir_is_empty(struct dir_span span) {
  return span.first >= span.end;
}

/* Past the last token the text is empty, and the place is that token's. */
const char *dir_text(const struct dir_parser *parser, size_t index);
dir_location dir_place(const struct dir_parser *parser, size_t index);
bool dir_is(const struct dir_parser *parser, size_t index, const char *text);
bool dir_is_word(const struct dir_parser *parser, size_t index);
const char *dir_spell(const struct dir_parser *parser, struct dir_span span);

/* These take something from the front of *SPAN, if it is there. */
bool dir_take(const struct dir_parser *parser, struct dir_span *span, const char *text);
/* `LABEL:` */
bool dir_take_label(const struct dir_parser *parser, struct dir_span *span, const char *label);
/* `(inside)` */
bool dir_take_parentheses(const struct dir_parser *parser, struct dir_span *span,
                          struct dir_span *inside);

/* The first SEPARATOR outside brackets, template arguments and `?:`, or else the span's end. */
size_t dir_find_separator(const struct dir_parser *parser, struct dir_span span,
                          const char *separator);
/* The parts between commas: one at least, and any may be empty. */
dir_spans dir_split(const struct dir_parser *parser, struct dir_span span);

dir_operand dir_add_operand(struct dir_parser *parser, enum dir_operand_form form,
                            struct dir_span span);
/* The same, for a span that has to be one expression. */
dir_operand dir_expression(struct dir_parser *parser, enum dir_operand_form form,
                           struct dir_span span);
void dir_variable_list(struct dir_parser *parser, struct dir_clause *clause, struct dir_span span);
/* A name such as `f` or `space::f`. */
const char *dir_qualified_name(struct dir_parser *parser, struct dir_span span);

/* Finds the known word that a wrong one was most likely meant to be. */
struct dir_guess {
  const char *wrong, *best;
  size_t distance;
};
void dir_consider(struct dir_guess *guess, const char *word);
/* "; did you mean 'best'?", or nothing. */
const char *dir_suggestion(const struct dir_guess *guess);

/* Checks clauses against each other, and keeps those that `device_type` selects.  A clause that
   precedes every `device_type` comes in with DIR_DEVICE_ALL. */
void dir_check(struct dir_parser *parser);

#endif
