/* Hands back to the host the pointers that a `kernels` region changes.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_MOVED_POINTERS_H
#define OFFRAMP_GCC_MOVED_POINTERS_H

#include "gcc/outline/launch.h"

namespace offramp {

/* BODY, followed by a store of the host's address in each outer pointer that it changes and that
   the host may read.  Both are in terms of the outer variables. */
tree return_moved_pointers(launch &region, tree body);

} // namespace offramp
#endif
