/* Makes device copies fit to run on host threads against a device's data.
   SPDX-License-Identifier: GPL-3.0-or-later

   An *isolated* function is a device copy that reaches static variables through
   offramp_isolated_address and calls only isolated functions where there are any. */
#ifndef OFFRAMP_GCC_ISOLATE_H
#define OFFRAMP_GCC_ISOLATE_H

#include "gcc/prepare/statics.h"

namespace offramp {

/* A GENERIC pointer to the isolated form of ROUTINE, a device copy or a routine of another unit. */
tree isolated_routine(tree routine);
/* A GENERIC pointer to the static VARIABLE as isolated code sees it. */
tree isolated_address(tree variable);
/* Lets other units call the isolated form of COPY, the device copy of a public routine. */
void export_isolated(tree copy);

/* What the isolated code of this unit uses, in the order of first use. */
struct isolated_uses {
  std::vector<tree> variables;
  std::set<tree> written;            /* those of them that it may change */
  std::vector<tree> imports;         /* routines of other units */
  std::vector<tree> pointer_targets; /* what the runtime is to find isolated forms of */
  bool has_thread_locals;
};

/* Rewrites the copies that were asked for, and all that they call. */
isolated_uses finish_isolation();

/* The name by which units know FUNCTION, or the function that it is a copy of. */
const char *routine_name(tree function);

} // namespace offramp
#endif
