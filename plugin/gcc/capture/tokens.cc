/* Reads and makes preprocessor tokens.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "gcc/capture/tokens.h"

/* libcpp exports this, but the header that declares it is not installed. */
extern "C" void _cpp_push_token_context(cpp_reader *, cpp_hashnode *, const cpp_token *, unsigned);

namespace offramp {
namespace {

cpp_token make_token(const std::string &text, location_t at) {
  cpp_token token = {};
  token.src_loc = at;
  token.flags = NO_EXPAND;
  if (ISIDST(text[0])) {
    token.type = CPP_NAME;
    token.val.node.node = token.val.node.spelling = identifier_node(text.c_str());
  } else if (ISDIGIT(text[0])) {
    token.type = CPP_NUMBER;
    token.val.str.len = text.size();
    token.val.str.text = reinterpret_cast<unsigned char *>(xstrdup(text.c_str()));
  } else {
    int type = 0;
    while (text != cpp_type2name(static_cast<cpp_ttype>(type), 0))
      type++;
    token.type = static_cast<cpp_ttype>(type);
  }
  return token;
}

} // namespace

void append(tokens &code, const std::string &text, location_t at) {
  for (size_t first = 0; first < text.size();) {
    size_t end = std::min(text.find(' ', first), text.size());
    code.push_back(make_token(text.substr(first, end - first), at));
    first = end + 1;
  }
}

cpp_hashnode *identifier_node(const char *name) {
  return cpp_lookup(parse_in, reinterpret_cast<const unsigned char *>(name), strlen(name));
}

const char *text_of(const cpp_hashnode *identifier) {
  return reinterpret_cast<const char *>(NODE_NAME(identifier));
}

void define_macro(const char *definition) {
  /* With -g3 the callback would write debug information before that has begun. */
  cpp_callbacks *callbacks = cpp_get_callbacks(parse_in);
  auto *on_define = callbacks->define;
  callbacks->define = nullptr;
  cpp_force_token_locations(parse_in, BUILTINS_LOCATION);
  cpp_define_unused(parse_in, definition);
  cpp_stop_forcing_token_locations(parse_in);
  callbacks->define = on_define;
}

bool is_word(const cpp_token &token, const char *word) {
  return token.type == CPP_NAME && strcmp(text_of(token.val.node.node), word) == 0;
}

bool is_any_word(const cpp_token &token, std::initializer_list<const char *> words) {
  return std::any_of(words.begin(), words.end(),
                     [&](const char *word) { return is_word(token, word); });
}

cpp_hashnode *empty_macro() {
  return identifier_node(OFFRAMP_EMPTY_MACRO);
}

cpp_token next_token() {
  for (;;) {
    location_t at = UNKNOWN_LOCATION;
    cpp_token token = *cpp_get_token_with_location(parse_in, &at);
    if (token.type == CPP_PADDING)
      continue;
    token.src_loc = at;
    token.flags |= NO_EXPAND;
    return token;
  }
}

void push_tokens(const tokens &list) {
  /* libcpp and its callers keep pointers to tokens, so the copy is never freed. */
  if (!list.empty())
    _cpp_push_token_context(parse_in, nullptr, (new tokens(list))->data(), list.size());
}

} // namespace offramp
