/* Lowers `parallel`, `kernels` and `serial`.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_OUTLINE_H
#define OFFRAMP_GCC_OUTLINE_H

#include "gcc/lower/marker.h"

namespace offramp {

/* The statement that replaces MARK's, with the directives inside it lowered too. */
tree lower_compute(const marker &mark); /* combined constructs too */

} // namespace offramp
#endif
