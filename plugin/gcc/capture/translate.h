/* Parses the tokens of a directive, and makes those that stand for it.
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
#ifndef OFFRAMP_GCC_TRANSLATE_H
#define OFFRAMP_GCC_TRANSLATE_H

#include "gcc/capture/tokens.h"

#include "directive/parse.h"

#define OFFRAMP_MARKER "__offramp_directive"
#define OFFRAMP_ATTRIBUTE "offramp_directive"

namespace offramp {

using grammar = dir_result (*)(const dir_source *source);

/* Parses LINE, that of a pragma at AT, appends to CODE what stands for it, and gives the
   Directive the next number.  After an error it returns null, and appends nothing. */
const directive *translate_directive(grammar parse, tokens line, location_t at, tokens &code);
/* The unit's Directives so far.  Number 1 comes first. */
const std::vector<const directive *> &all_directives();
/* The one that the constant NUMBER stands for, or null. */
const directive *numbered_directive(tree number);

} // namespace offramp
#endif
