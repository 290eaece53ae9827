/* Finds, in a source file's text, code that only Knights Corner's compiler would have compiled.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_DIRECTIVE_CONDITIONAL_H
#define OFFRAMP_DIRECTIVE_CONDITIONAL_H

#include "ir/support.h"
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A file without its comments and literals.  Line 1 comes first, and a line that continues another
   is empty, since that other has its text. */
struct dir_file {
  IR_VEC(char *) lines;
};

/* The macros that icc defined for the device alone.  The list ends with null. */
extern const char *const dir_device_macros[];

/* It has no lines if the file cannot be read, or names none of those macros. */
struct dir_file dir_read_file(const char *path);
/* The last line of the statement that follows the pragma on LINE. */
size_t dir_end_of_statement(const struct dir_file *text, size_t line);

struct dir_conditional {
  size_t line; /* 0 if there is none */
  const char *macro;
  bool is_nested; /* in another one, which may have skipped it */
  size_t end;     /* the line of its #endif */
};
/* The first after line AFTER, among the lines FIRST to LAST, whose code needs one of those macros
   and has no alternative. */
struct dir_conditional dir_lone_conditional(const struct dir_file *text, size_t first, size_t after,
                                            size_t last);

#ifdef __cplusplus
}
#endif
#endif
