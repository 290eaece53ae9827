/* Which variables may still be read, worked out on GENERIC.  It errs towards "may".
   SPDX-License-Identifier: GPL-3.0-or-later

   Only reads by name count, so it says nothing of a variable whose address escapes. */
#ifndef OFFRAMP_GCC_LIVENESS_H
#define OFFRAMP_GCC_LIVENESS_H

#include "gcc/trees/syntax.h"

#include "directive/directive.h"

namespace offramp {

/* The variables that STATEMENT may read before it assigns them. */
variable_set live_before(tree statement);

/* For each compute construct in BODY, which is yet to be lowered: what is live at its end. */
std::map<const directive *, variable_set> live_after_regions(tree body);

} // namespace offramp
#endif
