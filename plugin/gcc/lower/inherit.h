/* Passes on to a directive the meanings that those around it and inside it have.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_INHERIT_H
#define OFFRAMP_GCC_INHERIT_H

#include "gcc/compat.h"

namespace offramp {

/* Settles `in_place` and `ranges_end_at_last` for the directives in BODY, a whole function's. */
void inherit_meanings(tree body);

} // namespace offramp
#endif
