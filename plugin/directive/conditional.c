/* Finds, in a source file's text, code that only Knights Corner's compiler would have compiled.
   SPDX-License-Identifier: GPL-3.0-or-later

   The preprocessor tells nobody what it skips, so this reads the file again. */
#include "directive/conditional.h"

#include "ir/files.h"

#include <ctype.h>
#include <string.h>

const char *const dir_device_macros[] = {"__MIC__", "__KNC__", "__TARGET_ARCH_MIC", NULL};

static const char blanks[] = " \t\f\v";

/* ---- Reading ---- */

/* The length of the comment or the literal that TEXT starts with, or 0. */
static size_t opaque_length(const char *text) {
  if (strncmp(text, "/*", 2) == 0) {
    const char *end = strstr(text + 2, "*/");
    return end ? (size_t)(end + 2 - text) : strlen(text);
  }
  if (strncmp(text, "//", 2) == 0)
    return strcspn(text, "\n");
  if (*text != '"' && *text != '\'')
    return 0;
  size_t length = 1;
  while (text[length] && text[length] != '\n' && text[length] != *text)
    length += text[length] == '\\' && text[length + 1] ? 2 : 1;
  return text[length] == *text ? length + 1 : 0;
}

/* As for the preprocessor, a line ends with LF, CR or both. */
static size_t line_end_length(const char *text) {
  return strncmp(text, "\r\n", 2) == 0 ? 2 : *text == '\n' || *text == '\r';
}

static size_t continuation_length(const char *text) {
  size_t length = *text == '\\' ? 1 + strspn(text + 1, blanks) : 0;
  return length && line_end_length(text + length) ? length + line_end_length(text + length) : 0;
}

/* Joins continued lines, in place.  Empty lines keep the count. */
static void join_lines(char *text) {
  const char *at = text;
  for (size_t joined = 0; *at;)
    if (continuation_length(at)) {
      at += continuation_length(at);
      joined++;
    } else if (line_end_length(at)) {
      at += line_end_length(at);
      text = (char *)memset(text, '\n', joined + 1) + joined + 1;
      joined = 0;
    } else {
      *text++ = *at++;
    }
  *text = '\0';
}

/* The lines are made in place. */
static struct dir_file split_lines(char *bytes) {
  struct dir_file text = {0};
  IR_PUSH(text.lines, bytes);
  for (char *at = bytes; *at;) {
    size_t length = opaque_length(at);
    for (char *end = at + length; at < end; *at++ = ' ')
      if (*at == '\n')
        IR_PUSH(text.lines, ir_alloc(1));
    if (length == 0 && *at++ == '\n') {
      at[-1] = '\0';
      IR_PUSH(text.lines, at);
    }
  }
  return text;
}

struct dir_file dir_read_file(const char *path) {
  char *bytes = ir_reread_file(path);
  if (!bytes)
    return (struct dir_file){0};
  join_lines(bytes);
  for (const char *const *macro = dir_device_macros; *macro; macro++)
    if (strstr(bytes, *macro))
      return split_lines(bytes);
  return (struct dir_file){0};
}

/* ---- Lines ---- */

static bool take(const char **at, const char *word) {
  const char *start = *at + strspn(*at, blanks), *end = start + strlen(word);
  bool is_name = isalpha((unsigned char)*word) || *word == '_';
  if (strncmp(start, word, strlen(word)) != 0 ||
      (is_name && (isalnum((unsigned char)*end) || *end == '_')))
    return false;
  *at = end;
  return true;
}

static bool is_blank(const char *line) {
  return !line[strspn(line, blanks)];
}

enum kind { BLANK, CODE, OPENS, ALTERNATES, CLOSES, OTHER_DIRECTIVE };

static enum kind kind_of(const char *line) {
  if (!take(&line, "#"))
    return is_blank(line) ? BLANK : CODE;
  if (take(&line, "if") || take(&line, "ifdef") || take(&line, "ifndef"))
    return OPENS;
  if (take(&line, "else") || take(&line, "elif"))
    return ALTERNATES;
  return take(&line, "endif") ? CLOSES : OTHER_DIRECTIVE;
}

/* Past the end, lines are empty. */
static const char *line_at(const struct dir_file *text, size_t line) {
  return line - 1 < text->lines.count ? text->lines.items[line - 1] : "";
}

/* The next `#else`, `#elif` or `#endif` of the conditional that LINE is a part of. */
static size_t end_of_group(const struct dir_file *text, size_t line) {
  for (int depth = 0; line <= text->lines.count;) {
    enum kind kind = kind_of(line_at(text, ++line));
    if (depth == 0 && (kind == ALTERNATES || kind == CLOSES))
      break;
    depth += (kind == OPENS) - (kind == CLOSES);
  }
  return line;
}

static size_t next_line(const struct dir_file *text, size_t line) {
  do
    line++;
  while (line <= text->lines.count && is_blank(line_at(text, line)));
  return line;
}

/* Only the first branch of each conditional counts, since each may open the same bracket. */
size_t dir_end_of_statement(const struct dir_file *text, size_t line) {
  for (int depth = 0; (line = next_line(text, line)) <= text->lines.count;) {
    while (kind_of(line_at(text, line)) == ALTERNATES)
      line = end_of_group(text, line);
    const char *at = line_at(text, line), *following = line_at(text, next_line(text, line));
    char last = '\0';
    for (at = kind_of(at) == CODE ? at : ""; *at; at++) {
      depth += (*at == '(' || *at == '{') - (*at == ')' || *at == '}');
      if (!strchr(blanks, *at))
        last = *at;
    }
    if (depth <= 0 && (last == ';' || last == '}') && !take(&following, "else"))
      break;
  }
  return line;
}

/* ---- Conditions ---- */

static const char *take_device_macro(const char **at) {
  const char *const *macro = dir_device_macros;
  while (*macro && !take(at, *macro))
    macro++;
  return *macro;
}

/* The first device macro of a CONDITION that has only those, and so is false; or null. */
static const char *needed_macro(const char *condition) {
  const char *first = NULL;
  while (!is_blank(condition)) {
    const char *macro = take_device_macro(&condition);
    first = first ? first : macro;
    if (!macro && !take(&condition, "defined") && !take(&condition, "(") &&
        !take(&condition, ")") && !take(&condition, "||") && !take(&condition, "&&"))
      return NULL;
  }
  return first;
}

/* The macro that the conditional on LINE needs defined or, if IS_NEGATED, undefined; or null. */
static const char *tested_macro(const char *line, bool is_negated) {
  if (!take(&line, "#"))
    return NULL;
  if (take(&line, is_negated ? "ifndef" : "ifdef"))
    return take_device_macro(&line);
  return take(&line, "if") && (!is_negated || take(&line, "!")) ? needed_macro(line) : NULL;
}

static bool has_code(const struct dir_file *text, size_t first, size_t end) {
  while (first < end && kind_of(line_at(text, first)) != CODE)
    first++;
  return first < end;
}

/* An `#ifndef` of the same macro right before or after is as good as an `#else`. */
struct dir_conditional dir_lone_conditional(const struct dir_file *text, size_t first, size_t after,
                                            size_t last) {
  size_t answered = 0;
  int depth = 0;
  for (size_t line = first; line <= last && line <= text->lines.count; line++) {
    enum kind kind = kind_of(line_at(text, line));
    depth += (kind == OPENS) - (kind == CLOSES);
    if (kind != OPENS)
      continue;
    size_t end = end_of_group(text, line);
    if (tested_macro(line_at(text, line), true))
      answered = next_line(text, end);
    const char *macro = tested_macro(line_at(text, line), false);
    if (macro && line > after && line != answered && kind_of(line_at(text, end)) == CLOSES &&
        has_code(text, line, end) && !tested_macro(line_at(text, next_line(text, end)), true))
      return (struct dir_conditional){line, macro, depth > 1, end};
  }
  return (struct dir_conditional){0};
}
