/* Preprocessor tokens: reading them, making them, and those that stand for a directive.
   SPDX-License-Identifier: GPL-3.0-or-later

   A directive becomes code that GCC parses, so that its operands are looked up, instantiated and
   diagnosed like any expression.  With N for the Directive's number:

     with a statement   switch (MARKER (N, operands)) default:
     without one        MARKER (N, operands); MARKER (0);
     declare            typedef int unique __attribute__ ((ATTRIBUTE (N, operands)));
     routine            __attribute__ ((ATTRIBUTE (N))) on the function's declaration

   `switch` is the one prefix of a statement that takes no `else`, declares nothing and leaves
   `continue` alone.  MARKER (0) shows whether a directive has become the body of an `if`.
   In C++ constant evaluation skips each MARKER, so that a `constexpr` function stays one. */
#ifndef OFFRAMP_GCC_TOKENS_H
#define OFFRAMP_GCC_TOKENS_H

#include "gcc/compat.h"

#include "directive/directive.h"

#define OFFRAMP_MARKER "__offramp_directive"
#define OFFRAMP_ATTRIBUTE "offramp_directive"

namespace offramp {

using tokens = std::vector<cpp_token>;

cpp_hashnode *identifier_node(const char *name);
bool is_word(const cpp_token &token, const char *word);
/* The next token after macro expansion, with the place that diagnostics should give. */
cpp_token next_token();
/* Makes LIST the next tokens. */
void push_tokens(const tokens &list);

/* Parses what followed `#pragma acc` at AT, appends to CODE what stands for it, and gives the
   Directive the next number.  After an error it returns null, and appends nothing. */
const directive *translate_directive(tokens line, location_t at, tokens &code);
/* The unit's Directives so far.  Number 1 comes first. */
const std::vector<const directive *> &all_directives();
/* The one that the constant NUMBER stands for, or null. */
const directive *numbered_directive(tree number);

} // namespace offramp
#endif
