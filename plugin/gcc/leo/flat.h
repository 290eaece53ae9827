/* Flat forms of OpenMP's constructs, for code that may run on a GPU.
   SPDX-License-Identifier: GPL-3.0-or-later

   OpenMP is calls of libgomp by the time that code is lifted.  So before GCC lowers it, each
   construct becomes `if (is being lifted) flat form; else construct`.  The flat form is plain
   loops, as ir/team.h describes, and only lifting takes that branch. */
#ifndef OFFRAMP_GCC_FLAT_H
#define OFFRAMP_GCC_FLAT_H

#include "gcc/compat.h"

namespace offramp {

void start_flattening();

/* The function that is called for that test, and such a call. */
bool is_lifting_test(tree function);
bool asks_if_lifted(const gimple *statement);
/* Removes the flat forms from the current function, which is in SSA form. */
void remove_flat_forms();

} // namespace offramp
#endif
