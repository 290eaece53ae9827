/* OpenMP's directives inside compute constructs.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_OPENMP_H
#define OFFRAMP_GCC_OPENMP_H

#include "gcc/compat.h"

namespace offramp {

/* Puts back the serial code under those that the compute constructs of BODY hold. */
void drop_openmp_in_regions(tree body);

} // namespace offramp
#endif
