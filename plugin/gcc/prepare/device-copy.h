/* Makes the copies of functions that are optimised for lifting; region.h says what they are.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_DEVICE_COPY_H
#define OFFRAMP_GCC_DEVICE_COPY_H

#include "gcc/prepare/region.h"
#include "gcc/trees/statements.h"

namespace offramp {

/* Copies FUNCTION, which is in SSA form, and all that it reaches.  Null if it has no body that can
   be copied. */
tree make_device_copy(tree function);
/* One more for each other name by which other units call FUNCTION, such as a constructor's. */
std::vector<tree> make_copies_of_aliases(tree function);

/* At -O0 GCC would forget the body of FUNCTION, an inline definition of C, before it is copied. */
void keep_inline_body(tree function);

} // namespace offramp
#endif
