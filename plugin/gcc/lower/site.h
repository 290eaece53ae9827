/* What the runtime's reports say about where a directive stands.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_SITE_H
#define OFFRAMP_GCC_SITE_H

#include "gcc/lower/marker.h"

namespace offramp {

/* Notes the loops around the directives of a function's BODY, before any is lowered. */
void find_host_loops(tree body);
/* The address of a new offramp_site for MARK in the current function. */
tree site_address(const marker &mark);
/* The same for a whole FUNCTION. */
tree function_site(tree function);

} // namespace offramp
#endif
