/* OpenMP's directives inside compute constructs.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_OPENMP_H
#define OFFRAMP_GCC_OPENMP_H

#include "gcc/compat.h"

namespace offramp {

/* Puts back the serial code under those that the compute constructs of BODY hold. */
void drop_openmp_in_regions(tree body);

/* The value of an OpenMP loop's BOUND, which is {counter, factor, addend} if it moves with an outer
   counter.  TYPE is that of the loop's own counter. */
tree plain_bound(tree type, tree bound);

} // namespace offramp
#endif
