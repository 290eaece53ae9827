/* The tokens of the text form.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "ir/scan.h"
#include "ir/format.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

void scan_fail(struct scanner *s, const char *format, ...) {
  va_list args;
  va_start(args, format);
  s->error = ir_format("line %zu: %s", s->line, ir_vformat(format, args));
  va_end(args);
  longjmp(s->on_error, 1);
}

char scan_peek(struct scanner *s) {
  while (s->next < s->end && (*s->next == ' ' || *s->next == '\t' || *s->next == '\r'))
    s->next++;
  if (s->next < s->end && *s->next == '#')
    while (s->next < s->end && *s->next != '\n')
      s->next++;
  return (char)(s->next < s->end ? *s->next : '\n');
}

bool scan_accept(struct scanner *s, char c) {
  if (scan_peek(s) != c || s->next == s->end)
    return false;
  s->next++;
  return true;
}

static _Noreturn void fail_expecting(struct scanner *s, const char *what) {
  scan_fail(s, "expected %s%s", what, s->next == s->end ? ", but the text ends" : "");
}

void scan_expect(struct scanner *s, char c) {
  if (!scan_accept(s, c))
    fail_expecting(s, ir_format("'%c'", c));
}

static size_t word_length(struct scanner *s) {
  scan_peek(s);
  const char *end = s->next;
  while (end < s->end && ir_is_word_char(*end))
    end++;
  return (size_t)(end - s->next);
}

bool scan_accept_word(struct scanner *s, const char *word) {
  if (scan_peek(s) != *word)
    return false;
  size_t length = word_length(s);
  if (length != strlen(word) || memcmp(s->next, word, length) != 0)
    return false;
  s->next += length;
  return true;
}

char *scan_word(struct scanner *s) {
  size_t length = word_length(s);
  if (!length)
    fail_expecting(s, "a word or a number");
  s->next += length;
  return ir_copy_bytes(s->next - length, length);
}

static unsigned hex_digit(struct scanner *s) {
  char c = *s->next++;
  if (c >= '0' && c <= '9')
    return (unsigned)(c - '0');
  if (c < 'a' || c > 'f')
    scan_fail(s, "\\x needs two lower-case hexadecimal digits");
  return (unsigned)(c - 'a' + 10);
}

/* After a backslash.  The closing quote is known to follow, and stops any escape. */
static char escaped_byte(struct scanner *s) {
  char c = *s->next++;
  if (c == 'x') {
    unsigned high = hex_digit(s);
    return (char)(16 * high + hex_digit(s));
  }
  if (c != 'n' && c != '"' && c != '\\')
    scan_fail(s, "unknown escape in a string");
  return (char)(c == 'n' ? '\n' : c);
}

char *scan_bytes(struct scanner *s, size_t *length) {
  scan_expect(s, '"');
  size_t span = 0, left = (size_t)(s->end - s->next);
  while (span < left && s->next[span] != '"' && s->next[span] != '\n')
    span += s->next[span] == '\\' ? 2 : 1;
  if (span >= left || s->next[span] != '"')
    scan_fail(s, "a string has no closing quote");
  char *bytes = ir_alloc(span + 1);
  *length = 0;
  for (char c; (c = *s->next++) != '"';)
    bytes[(*length)++] = (char)(c == '\\' ? escaped_byte(s) : c);
  return bytes;
}

char *scan_text(struct scanner *s) {
  size_t length;
  char *text = scan_bytes(s, &length);
  if (strlen(text) != length)
    scan_fail(s, "a name or a message holds a zero byte");
  return text;
}

int64_t scan_signed(struct scanner *s, int64_t least, int64_t most) {
  char *word = scan_word(s), *end;
  errno = 0;
  long long value = strtoll(word, &end, 10);
  if (errno || *end || value < least || value > most)
    scan_fail(s, "'%.40s' is not a number that fits here", word);
  return value;
}

uint64_t scan_digits(struct scanner *s, const char *digits, int base, uint64_t most) {
  char *end;
  errno = 0;
  unsigned long long value = strtoull(digits, &end, base);
  if (errno || *end || !isxdigit((unsigned char)*digits) || value > most)
    scan_fail(s, "'%.40s' is not a number that fits here", digits);
  return value;
}

uint64_t scan_unsigned(struct scanner *s, int base, uint64_t most) {
  return scan_digits(s, scan_word(s), base, most);
}

void scan_blank_lines(struct scanner *s) {
  while (scan_accept(s, '\n'))
    s->line++;
}

void scan_line_end(struct scanner *s) {
  if (scan_peek(s) != '\n')
    fail_expecting(s, "the end of the line");
  scan_blank_lines(s);
}
