/* Decides how each outer variable reaches a compute region.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_OUTER_H
#define OFFRAMP_GCC_OUTER_H

#include "gcc/launch.h"

namespace offramp {

/* A new local of SCOPE with the value that the scalar OBJECT has at the launch. */
tree pass_scalar(launch &region, code &scope, tree object, const char *name);

/* BODY, whose directives are lowered, with a local in place of each variable from outside it. */
tree close_over(launch &region, tree body);

} // namespace offramp
#endif
