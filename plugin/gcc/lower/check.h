/* The checks of a directive that need its types or its surroundings.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_CHECK_H
#define OFFRAMP_GCC_CHECK_H

#include "gcc/lower/marker.h"

namespace offramp {

/* Reports each operand of MARK whose type or value is wrong, and returns whether all are right. */
bool check_operands(const marker &mark);

/* Checks the directives in *BODY, a function's: their operands, places and nesting, and the jumps
   around them.  It leaves each with its own statement as its body, and a `declare` with the rest of
   its block.  Returns whether all are right. */
bool check_function(tree *body);

} // namespace offramp
#endif
