/* Facts about the variables of the current function, as the user wrote it.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_SURVEY_H
#define OFFRAMP_GCC_SURVEY_H

#include "gcc/trees/syntax.h"

#include "directive/directive.h"

namespace offramp {

/* Looks over FUNCTION, the current one, before any of its directives is lowered. */
void survey_function(tree function);

/* Whether VARIABLE is an automatic one that can be reached by its name alone. */
bool is_plain_local(tree variable);

/* Whether a data or update directive names VARIABLE, so that a device may hold a copy. */
bool is_named_as_data(tree variable);
/* Whether the plain local VARIABLE may be read after the compute construct REGION. */
bool is_live_after(const directive *region, tree variable);
/* Whether another variable may hold a pointer that was computed from POINTER. */
bool has_derived_pointers(tree pointer);

} // namespace offramp
#endif
