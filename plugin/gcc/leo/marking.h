/* Which declarations are for the device too: `target(mic)` and `offload_attribute`.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_MARKING_H
#define OFFRAMP_GCC_MARKING_H

#include "gcc/compat.h"

#include "directive/directive.h"

/* What `target(mic)` is rewritten to. */
#define OFFRAMP_TARGET_ATTRIBUTE "offramp_target"

namespace offramp {

void start_marking();
/* To be called for each DIR_MARKING, in order. */
void note_marking(const directive *marking);

/* Whether the unit has a LEO directive or a marked declaration. */
bool has_offload_code();
/* DECLARATION is a function or a variable.  What a system header declares is never marked. */
bool is_marked(tree declaration);
/* The `routine` directive that a marked FUNCTION stands for, or null. */
const directive *marking_of(tree function);

} // namespace offramp
#endif
