/* For libFuzzer: any line of any dialect is refused at one of its tokens, or gives a directive
   that later stages can rely on.  The first byte chooses the language and the options.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "../../directive/support/accepted.h"
#include "memory.h"

#include <ctype.h>

static bool is_word_character(char c) {
  return isalnum((unsigned char)c) || c == '_';
}

/* Much as the preprocessor cuts it.  TEXT ends with a zero. */
static size_t token_length(const char *text) {
  static const char *const pairs[] = {"::", "->", "<<", ">>", "&&", "||", "<=", ">=", "=="};
  size_t length = 0;
  while (is_word_character(text[length]))
    length++;
  if (*text == '"' && strchr(text + 1, '"'))
    return (size_t)(strchr(text + 1, '"') + 1 - text);
  for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++)
    if (text[0] == pairs[i][0] && text[1] == pairs[i][1])
      return 2;
  return length ? length : 1;
}

static enum dir_token_kind kind_of(const char *token) {
  if (is_word_character(*token) && !isdigit((unsigned char)*token))
    return DIR_TOKEN_WORD;
  return *token == '"' && token[1] ? DIR_TOKEN_STRING : DIR_TOKEN_OTHER;
}

static struct dir_source lex(const char *text) {
  IR_VEC(struct dir_token) tokens = {0};
  while (*(text += strspn(text, " "))) {
    const char *token = ir_copy_bytes(text, token_length(text));
    IR_PUSH(tokens, (struct dir_token){kind_of(token), token, 1 + tokens.count});
    text += strlen(token);
  }
  return (struct dir_source){tokens.items, tokens.count, .at = 1};
}

static void parse(struct dir_source source) {
  size_t last_place = source.count;
  bool is_leo = !strncmp(source.tokens[0].text, "offload", strlen("offload"));
  source.tokens += !is_leo;
  source.count -= !is_leo;
  struct dir_result result = is_leo ? dir_parse_leo(&source) : dir_parse_openacc(&source);
  if (result.error)
    assert(result.error[0] && result.error_at >= 1 && result.error_at <= last_place);
  else
    check_accepted(&source, &result);
}

int LLVMFuzzerTestOneInput(const char *bytes, size_t length) {
  if (!length)
    return 0;
  struct dir_source source = lex(ir_copy_bytes(bytes + 1, length - 1));
  source.is_cxx = bytes[0] & 1;
  source.in_place = bytes[0] & 2;
  if (source.count)
    parse(source);
  free_tracked();
  return 0;
}
