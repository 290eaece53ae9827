/* What `routine` directives say of functions.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_ROUTINE_H
#define OFFRAMP_GCC_ROUTINE_H

#include "gcc/compat.h"

#include "directive/directive.h"

namespace offramp {

/* The `routine` directive of FUNCTION, or null; dir_levels and dir_find read it.  It serves for
   instances of a template and clones of a constructor too.  A routine that this unit defines is
   kept until the unit's passes have run, whether or not anything calls it. */
const directive *routine_directive(tree function);
/* Makes CALL, a direct one in CALLER, a call of what its callee's `bind` names, if it has one.
   Returns the statement that then stands there.  Only for when the whole unit is parsed, since
   that function may be declared later. */
gcall *apply_bind(gcall *call, tree caller);

/* While the unit is parsed: each directive, then the declaration that an unnamed one stands on. */
void note_routine(const directive *routine);
void apply_routine(const directive *routine, tree declaration);
void apply_routine_to_lambda(const directive *routine);
void note_declaration(tree declaration);
/* Afterwards: reports the directives that found no function. */
void check_routines();

} // namespace offramp
#endif
