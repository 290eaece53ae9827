/* Keeps the clauses of OpenMP right while a LEO region's variables are replaced.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_OFFLOAD_OPENMP_H
#define OFFRAMP_GCC_OFFLOAD_OPENMP_H

#include "gcc/trees/syntax.h"

namespace offramp {

/* Adds to OUT a copy of the bytes of the lvalue FROM. */
void copy_object(code &out, tree to, tree from);

/* Beforehand: has each construct of *BODY that names a member work on a variable in its place. */
void localise_members(tree *body);
/* Like declared_in, but right about the variables of reductions that the user has declared. */
variable_set declared_in_region(tree body);
/* Whether BODY gives threads copies of VARIABLE, which OpenMP can make only of a variable. */
bool is_privatised(tree body, tree variable);
/* Whether it does so with `private`. */
bool is_listed_as_private(tree body, tree variable);
/* Afterwards. */
void mend_clauses(tree body);

} // namespace offramp
#endif
