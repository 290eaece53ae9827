/* Lowers the directives of compute regions, in GENERIC.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_OUTLINE_H
#define OFFRAMP_GCC_OUTLINE_H

#include "gcc/marker.h"

namespace offramp {

/* Joins outlining and the prepare pass to GCC. */
void start_outline();

/* Looks over FUNCTION, the current one, before any of its directives is lowered. */
void survey_function(tree function);

/* Each returns the statement that replaces MARK's, with the directives inside it lowered too. */
tree lower_compute(const marker &mark); /* combined constructs too */
tree lower_loop(const marker &mark);
tree lower_atomic(const marker &mark);

} // namespace offramp
#endif
