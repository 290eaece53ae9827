/* Decides how each outer variable reaches a compute region.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_OUTER_H
#define OFFRAMP_GCC_OUTER_H

#include "gcc/outline/launch.h"
#include "gcc/trees/names.h"

namespace offramp {

/* Whether NODE is an OpenMP clause that lists VARIABLE, or an OpenMP loop that counts with it. */
bool openmp_names(tree node, tree variable);
/* Passes the sizes of outer variable-length types that *BODY uses, which has DECLARED. */
void pass_sizes(launch &region, tree *body, const variable_set &declared);

/* A new local of SCOPE with the value that the scalar OBJECT has at the launch. */
tree pass_scalar(launch &region, code &scope, tree object, const char *name);

/* BODY, whose directives are lowered, with a local in place of each variable from outside it. */
tree close_over(launch &region, tree body);

} // namespace offramp
#endif
