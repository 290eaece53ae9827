/* Quotes the user's source, for remarks.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/remarks/excerpt.h"

#include "ir/build.h"
#include "ir/files.h"

#include <ctype.h>
#include <regex.h>
#include <string.h>

enum { LONGEST_EXCERPT = 80 };

struct source {
  const char *path;
  IR_VEC(char *) lines;
};

static const struct source *source_named(const char *path) {
  static IR_VEC(struct source *) sources;
  IR_EACH (source, sources)
    if (strcmp(source->path, path) == 0)
      return source;
  struct source *source = IR_NEW(struct source);
  source->path = path;
  for (char *rest = ir_reread_file(path); rest;) {
    char *line = strsep(&rest, "\n");
    IR_PUSH(source->lines, strsep(&line, "\r"));
  }
  IR_PUSH(sources, source);
  return source;
}

static const char *past_blanks(const char *text) {
  return text + strspn(text, " \t");
}

/* Empty if there is no such line.  Code that stands for a directive has that directive's place. */
static const char *line_of(struct ir_location at) {
  const struct source *source = at.file ? source_named(at.file) : NULL;
  if (!source || at.line < 1 || (size_t)at.line > source->lines.count)
    return "";
  const char *line = source->lines.items[at.line - 1];
  return *past_blanks(line) == '#' ? "" : line;
}

static const char *text_at(struct ir_location at) {
  const char *line = line_of(at);
  return line + strnlen(line, at.column > 0 ? at.column - 1 : 0);
}

static bool is_name_character(char c) {
  return isalnum((unsigned char)c) || c == '_' || c & 0x80;
}

/* These return the end of what starts at TEXT, or null if it is not there. */

static const char *past_name(const char *text) {
  const char *end = text;
  while (is_name_character(*end) || !strncmp(end, "::", 2))
    end += *end == ':' ? 2 : 1;
  return end > text && !isdigit((unsigned char)*text) ? end : NULL;
}

static const char *past_brackets(const char *text) {
  if (*text != '[' && *text != '(')
    return NULL;
  for (int depth = 0; *text; text++) {
    depth += (*text == '[' || *text == '(') - (*text == ']' || *text == ')');
    if (!depth)
      return text + 1;
  }
  return NULL;
}

static const char *past_step(const char *text) {
  return !strncmp(text, "++", 2) || !strncmp(text, "--", 2) ? text + 2 : NULL;
}

static const char *past_postfix(const char *text) {
  text = past_blanks(text);
  if (*text == '.' || !strncmp(text, "->", 2))
    return past_name(past_blanks(text + (*text == '.' ? 1 : 2)));
  return past_brackets(text);
}

static const char *past_operand(const char *text) {
  const char *core = text + strspn(text, "*");
  const char *end = *core == '(' ? past_brackets(core) : past_name(core);
  while (end && past_postfix(end))
    end = past_postfix(end);
  /* The step in `*p++` is the pointer's. */
  return end && core > text && past_step(end) ? past_step(end) : end;
}

static bool assigns(const char *text) {
  const char *sign = text + strspn(text, "+-*/%&|^");
  if (!strncmp(text, "<<", 2) || !strncmp(text, ">>", 2))
    sign = text + 2;
  return past_step(text) || (sign[0] == '=' && sign[1] != '=');
}

static bool is_keyword(const char *text) {
  static const char *const keywords[] = {"for", "if", "while", "switch", "return", "else", NULL};
  for (const char *const *keyword = keywords; *keyword; keyword++)
    if (past_name(text) == text + strlen(*keyword) && !strncmp(text, *keyword, strlen(*keyword)))
      return true;
  return false;
}

/* Whether an operand can start at TEXT in LINE, rather than go on there. */
static bool may_start(const char *line, const char *text) {
  const char *before = text;
  while (before > line && isblank((unsigned char)before[-1]))
    before--;
  char last = before > line ? before[-1] : ';';
  bool is_member =
      last == '.' ||
      (before > line + 1 && (!strncmp(before - 2, "->", 2) || !strncmp(before - 2, "::", 2)));
  if (is_member || is_keyword(text) || (before == text && is_name_character(last)))
    return false;
  return (*text != '*' && *text != '(') || !(is_name_character(last) || last == ']');
}

static const char *quoted(const char *start, const char *end) {
  return end && end - start <= LONGEST_EXCERPT ? ir_copy_bytes(start, end - start) : NULL;
}

const char *excerpt_operand(struct ir_location at, bool written) {
  const char *line = line_of(at), *caret = text_at(at), *target = NULL;
  for (const char *start = caret + 1; start-- > line;) {
    const char *end = may_start(line, start) ? past_operand(start) : NULL;
    if (end && assigns(caret) && past_blanks(end) == caret)
      target = quoted(start, end); /* there may be a `*` further left */
    else if (end && end > caret && !written && !assigns(caret))
      return quoted(start, end);
  }
  const char *stepped = past_step(caret) ? past_blanks(past_step(caret)) : NULL;
  return target || !stepped ? target : quoted(stepped, past_operand(stepped));
}

const char *excerpt_trips(struct ir_location at) {
  static const char form[] = "^for *\\([^;,]*= *0 *; *[[:alnum:]_]+ *(<|!=) *([^;=&|?]+); *"
                             "(\\+\\+ *[[:alnum:]_]+|[[:alnum:]_]+ *\\+\\+) *\\)";
  static regex_t pattern;
  if (!pattern.re_nsub && regcomp(&pattern, form, REG_EXTENDED) != 0)
    ir_internal_error("the pattern for loops is wrong");
  regmatch_t parts[3];
  for (; at.column > 0; at.column--) {
    const char *text = text_at(at);
    if (strncmp(text, "for", 3) != 0 || past_name(text) != text + 3)
      continue;
    if (regexec(&pattern, text, 3, parts, 0) != 0)
      break;
    const char *bound = ir_copy_bytes(text + parts[2].rm_so, parts[2].rm_eo - parts[2].rm_so);
    const char *end = past_operand(bound);
    return end && !*end ? bound : ir_format("(%s)", bound);
  }
  return NULL;
}

ir_exprs excerpt_extents(struct ir_location at, const char *name) {
  ir_exprs extents = {0};
  const char *text = text_at(at);
  if (past_name(text) != text + strlen(name) || strncmp(text, name, strlen(name)) != 0)
    return extents;
  for (const char *open = past_blanks(past_name(text)), *end;
       *open == '[' && (end = past_brackets(open)); open = past_blanks(end)) {
    size_t length = end - open - 2;
    IR_PUSH(extents, ir_string(ir_copy_bytes(open + 1, length), length + 1));
  }
  return extents;
}
