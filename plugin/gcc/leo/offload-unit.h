/* What a unit tells the runtime of its LEO regions, static variables and functions.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_OFFLOAD_UNIT_H
#define OFFRAMP_GCC_OFFLOAD_UNIT_H

#include "gcc/generate/isolate.h"
#include "gcc/trees/table.h"
#include "offramp-offload-abi.h"

namespace offramp {

/* Says that a directive uses the instance of the static VARIABLE. */
void note_static(tree variable);
/* The address of a new offramp_offload_unit, or a null pointer if the unit has no LEO code. */
tree embed_offload_unit(const isolated_uses &uses, const table<offramp_routine> &routines);

} // namespace offramp
#endif
