/* What `routine` and `declare` directives say of functions and static variables.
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
/* The function that device code calls in place of FUNCTION, or null if it has no `bind`.  The
   answer is sure only once the whole unit is parsed, since that function may be declared later. */
tree bound_function(tree function);

/* Whether VARIABLE, of static storage, is named in a `declare`. */
bool is_declared_on_device(tree variable);

} // namespace offramp
#endif
