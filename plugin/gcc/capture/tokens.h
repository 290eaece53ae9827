/* Reads and makes preprocessor tokens.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_TOKENS_H
#define OFFRAMP_GCC_TOKENS_H

#include "gcc/compat.h"

#define OFFRAMP_EMPTY_MACRO "__offramp_empty"

namespace offramp {

using tokens = std::vector<cpp_token>;

cpp_hashnode *identifier_node(const char *name);
const char *text_of(const cpp_hashnode *identifier);
/* DEFINITION is as -D takes it. */
void define_macro(const char *definition);
bool is_word(const cpp_token &token, const char *word);
bool is_any_word(const cpp_token &token, std::initializer_list<const char *> words);
/* For a conditional macro to expand as, once it has pushed tokens of its own. */
cpp_hashnode *empty_macro();
/* The next token after macro expansion, with the place that diagnostics should give. */
cpp_token next_token();
/* Makes LIST the next tokens. */
void push_tokens(const tokens &list);

/* TEXT has one blank after each token but the last. */
void append(tokens &code, const std::string &text, location_t at);

} // namespace offramp
#endif
