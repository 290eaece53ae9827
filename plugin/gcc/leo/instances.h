/* Where the data that LEO's clauses name lies, and which variables keep their device instances.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_INSTANCES_H
#define OFFRAMP_GCC_INSTANCES_H

#include "gcc/lower/section.h"
#include "gcc/trees/syntax.h"

namespace offramp {

/* What an lvalue is a part of: at most one of these is set. */
struct home {
  tree variable; /* or `this`, for its object */
  tree pointer;  /* whose target it lies in */
};
home home_of(tree object);
/* The object that VARIABLE, a home's, stands for. */
tree instance_object(tree variable);

/* Whether a clause moves what a pointer of TYPE points to, and not the pointer's bits. */
bool is_followed(tree type, const dir_clause *clause);
/* The device's side of VARIABLE, which CLAUSE lists. */
const dir_variable *device_side(const dir_clause *clause, const dir_variable *variable);

/* Looks over FUNCTION, the current one, before its directives are lowered. */
void survey_instances(tree function);
/* Whether some directive relies on what an earlier one left in the automatic VARIABLE. */
bool is_kept(tree variable);
/* A pointer that names this activation of the function. */
tree frame_name();
/* Afterwards: has FUNCTION give up those instances as it ends. */
void release_instances(tree function);

} // namespace offramp
#endif
