/* Pieces of generated source.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_EMIT_TEXT_H
#define OFFRAMP_EMIT_TEXT_H

#include "ir/support.h"

/* A growing string.  All zeros is the empty one. */
typedef IR_VEC(char) emit_text;

void text_add_bytes(emit_text *text, const char *bytes, size_t length);
void text_add(emit_text *text, const char *string);
/* Adds STRING, after a comma unless TEXT is empty. */
void text_add_item(emit_text *text, const char *string);
const char *text_string(const emit_text *text);

typedef IR_VEC(const char *) emit_names;
/* NAME's place among NAMES, to which it is added if it is new. */
size_t name_index(emit_names *names, const char *name);

bool is_identifier_character(char c);
/* NAME with each character that an identifier cannot hold spelled in hexadecimal. */
const char *text_identifier(const char *name);
/* A C string literal that holds LENGTH bytes, whatever they are. */
const char *text_literal(const char *bytes, size_t length);

#endif
