/* The constructor of a unit, which acts on its `declare` directives and makes room on the stack.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_DECLARE_H
#define OFFRAMP_GCC_DECLARE_H

#include "gcc/lower/marker.h"
#include "gcc/trees/code.h"

namespace offramp {

/* Reports what MARK cannot declare where it stands, and returns whether all is right. */
bool check_declare(const marker &mark, bool is_in_block);
/* Takes note of MARK's variables that live on the device for the whole program.  In a block, the
   others last as long as the block and are left to lower_data. */
void declare_static_data(const marker &mark, bool is_in_block);
/* If such a `declare` gave VARIABLE, a pointer, a section: adds to OUT what makes that present. Its
   bounds have no meaning until the program needs it there. */
void enter_declared_target(code &out, tree variable);
/* Has the program raise its stack limit as it starts, if VARIABLE, which a region uses, is an
   automatic array that may need that. */
void make_room_on_stack(tree variable);
/* Makes the constructor that tells the runtime of them, once the unit is parsed. */
void emit_static_data();

} // namespace offramp
#endif
