/* Which static variables a device has its own instances of, and what they point to.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_STATICS_H
#define OFFRAMP_GCC_STATICS_H

#include "gcc/compat.h"

namespace offramp {

/* Whether isolated code looks DECL up, since a device has its own. */
bool may_be_on_device(tree decl);
/* The functions and variables whose addresses the initialiser of VARIABLE holds. */
std::vector<tree> initial_targets(tree variable);
/* Whether VARIABLE is a pointer or a reference to an object. */
bool holds_data_pointer(tree variable);

} // namespace offramp
#endif
