/* Pieces of generated source.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/emit/text.h"

#include <ctype.h>
#include <string.h>

void text_add_bytes(emit_text *text, const char *bytes, size_t length) {
  for (size_t i = 0; i < length; i++)
    IR_PUSH(*text, bytes[i]);
  IR_PUSH(*text, '\0');
  text->count--;
}

void text_add(emit_text *text, const char *string) {
  text_add_bytes(text, string, strlen(string));
}

void text_add_item(emit_text *text, const char *string) {
  if (text->count)
    text_add(text, ", ");
  text_add(text, string);
}

const char *text_string(const emit_text *text) {
  return text->count ? text->items : "";
}

size_t name_index(emit_names *names, const char *name) {
  for (size_t i = 0; i < names->count; i++)
    if (!strcmp(names->items[i], name))
      return i;
  IR_PUSH(*names, name);
  return names->count - 1;
}

bool is_identifier_character(char c) {
  return isalnum((unsigned char)c) || c == '_';
}

const char *text_identifier(const char *name) {
  emit_text text = {0};
  for (; *name; name++)
    if (is_identifier_character(*name))
      text_add_bytes(&text, name, 1);
    else
      text_add(&text, ir_format("_x%02x", (unsigned char)*name));
  return text_string(&text);
}

const char *text_literal(const char *bytes, size_t length) {
  emit_text text = {0};
  text_add(&text, "\"");
  for (size_t i = 0; i < length; i++) {
    unsigned char c = bytes[i];
    if (c == '\n')
      text_add(&text, "\\n");
    else if (c == '"' || c == '\\' || c == '?') /* two question marks could start a trigraph */
      text_add(&text, ir_format("\\%c", c));
    else if (isprint(c))
      text_add_bytes(&text, bytes + i, 1);
    else
      text_add(&text, ir_format("\\%03o", c));
  }
  text_add(&text, "\"");
  return text_string(&text);
}
