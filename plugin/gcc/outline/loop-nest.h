/* The shape of the loops under a `loop` directive.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_LOOP_NEST_H
#define OFFRAMP_GCC_LOOP_NEST_H

#include "gcc/lower/marker.h"
#include "gcc/trees/syntax.h"

namespace offramp {

/* The FOR_STMTs that one directive covers, from the outside in. */
using loop_nest = std::vector<tree>;

/* Empty, after an error, if MARK's statement is not as many nested loops as it asks for. */
loop_nest find_nest(const marker &mark);
/* A statement that leaves LOOP other than by its condition, or null. */
tree early_exit(tree loop);
/* The objects that LOOP both steps and tests. */
std::vector<tree> counters_of(tree loop);
/* A range-based `for` declares its variable in LOOP's body but binds it in AROUND, outside the
   loop. Binds it in the body, so that each iteration has its own. */
void bind_range_variable(tree around, tree loop);
/* Moves to BEFORE the evaluation of LOOP's bound and step, which were promised not to change. */
void hoist_bounds(code &before, tree loop);

} // namespace offramp
#endif
