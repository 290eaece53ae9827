/* Gathers the hints that a compute region has from its own directive and from others.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_HINTS_H
#define OFFRAMP_GCC_HINTS_H

#include "gcc/outline/launch.h"

namespace offramp {

/* Gives REGION the extents and the hints for its schedules, tells `context` what they say of its
   variables, and removes from *BODY the `data` constructs, which hold nothing else. */
void take_hints(launch &region, tree *body);

} // namespace offramp
#endif
