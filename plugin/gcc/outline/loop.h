/* Lowers `loop`.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_LOOP_H
#define OFFRAMP_GCC_LOOP_H

#include "gcc/outline/reduction.h"

namespace offramp {

/* The statement that replaces MARK's, with the directives inside it lowered too. */
tree lower_loop(const marker &mark);
/* The same for a combined construct, which has evaluated its REDUCTIONS. */
tree lower_loop_with(const marker &mark, const std::vector<reduction> &reductions);

} // namespace offramp
#endif
