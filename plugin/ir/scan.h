/* The tokens of the text form.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_IR_SCAN_H
#define OFFRAMP_IR_SCAN_H

#include "ir/support.h"

#include <setjmp.h>

struct scanner {
  const char *next, *end;
  size_t line;
  const char *error;
  jmp_buf on_error;
};

void scan_fail(struct scanner *s, const char *format, ...)
    __attribute__((noreturn, format(printf, 2, 3)));

/* The next character that is no blank and no comment; a new line at the end of the text. */
char scan_peek(struct scanner *s);
bool scan_accept(struct scanner *s, char c);
void scan_expect(struct scanner *s, char c);
bool scan_accept_word(struct scanner *s, const char *word);
char *scan_word(struct scanner *s);
char *scan_bytes(struct scanner *s, size_t *length); /* in quotes */
char *scan_text(struct scanner *s);                  /* likewise, with no zero byte */
int64_t scan_signed(struct scanner *s, int64_t least, int64_t most);
uint64_t scan_unsigned(struct scanner *s, int base, uint64_t most);
uint64_t scan_digits(struct scanner *s, const char *digits, int base, uint64_t most);
void scan_blank_lines(struct scanner *s);
void scan_line_end(struct scanner *s);

#endif
