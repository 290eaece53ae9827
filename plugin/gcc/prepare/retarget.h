/* Turns the calls that GCC made of OpenMP's runtime, for compute regions, into calls of offramp's.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_RETARGET_H
#define OFFRAMP_GCC_RETARGET_H

#include "gcc/prepare/region.h"

namespace offramp {

/* Does so in the current function, and appends each region, which has no device copy yet, to
   REGIONS. */
void retarget_launches(std::vector<compute_region> &regions);

} // namespace offramp
#endif
