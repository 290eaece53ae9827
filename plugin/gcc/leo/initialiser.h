/* The part of C++'s dynamic initialisation that a LEO device does again, for its own instances.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_INITIALISER_H
#define OFFRAMP_GCC_INITIALISER_H

#include "gcc/compat.h"

namespace offramp {

/* If FUNCTION, just parsed, is the one that initialises the unit's variables, makes its device copy
   skip all but the marked ones. */
void confine_initialiser(tree function);
/* That function, or null if no marked variable needs it. */
tree device_initialiser();
/* Whether VARIABLE is initialised there, but for the host alone. */
bool is_left_uninitialised(tree variable);

} // namespace offramp
#endif
