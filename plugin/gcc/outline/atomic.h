/* Lowers `atomic`, and makes the atomic operations that GCC has no built-in for.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_ATOMIC_H
#define OFFRAMP_GCC_ATOMIC_H

#include "gcc/lower/marker.h"

namespace offramp {

/* The statement that replaces MARK's. */
tree lower_atomic(const marker &mark);

bool has_floating_add(tree type);
/* Adds OPERAND to the value at ADDRESS, or subtracts it if CODE is MINUS_EXPR.  Gives the old one.
 */
tree floating_add(location_t at, tree address, tree_code code, tree operand);

} // namespace offramp
#endif
