/* The description of the text form, which the printer and the reader share.
   SPDX-License-Identifier: GPL-3.0-or-later

   Each line is one record: a keyword, its positional fields, then `key=value` for each other field
   that is not zero (a flag is its key alone).  A final `{` opens records that belong to it, up to a
   line with `}`.  A statement that assigns starts with `%variable =`, and `#` starts a comment.

     %sum.4   variable number 4; the name is a help to the eye     @name, @"any bytes"   a symbol
     i32:-7   f64:0.5   f32:nan:BITS_AS_DOUBLE   "text\x00"        add.i32(a, b)         expressions
     "file":line:column, or line:column in the last file           L2   the statement at depth 2
     [a b]    a list                                               _    null */
#ifndef OFFRAMP_IR_FORMAT_H
#define OFFRAMP_IR_FORMAT_H

#include "ir/ir.h"

enum field_kind {
  FIELD_FLAG,
  FIELD_SIGNED,
  FIELD_UNSIGNED,
  FIELD_ENUM,
  FIELD_TYPE,
  FIELD_TEXT,
  FIELD_IMAGE, /* the bytes of the whole record, an ir_image */
  FIELD_LOCATION,
  FIELD_VAR,
  FIELD_SYMBOL,
  FIELD_FUNCTION,
  FIELD_EXPR,
  FIELD_TARGET,
  FIELD_VARS,
  FIELD_SYMBOLS,
  FIELD_EXPRS,
};

/* A member of a struct.  A list of these ends with one of no bytes. */
struct field {
  const char *key; /* null if it is positional */
  enum field_kind kind;
  size_t offset, bytes;
  const char *const *names; /* of an enum's values, ending with null */
};

struct record_format {
  const char *keyword;
  const struct field *fields;
};

extern const struct record_format ir_unit_format, ir_table_format, ir_symbol_format,
    ir_function_format, ir_var_format, ir_signature_format, ir_reduction_format, ir_region_format,
    ir_argument_format, ir_region_reduction_format, ir_image_format, ir_remark_format,
    ir_spelling_format, ir_hint_format;
extern const struct record_format ir_stmt_formats[IR_TRAP + 1];

bool ir_has_body(const struct ir_stmt *stmt);
/* Whether C can be part of a keyword, a number or a name without quotes. */
bool ir_is_word_char(char c);

#endif
