/* Lowers LEO's directives, in GENERIC.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_OFFLOAD_H
#define OFFRAMP_GCC_OFFLOAD_H

#include "gcc/lower/marker.h"

namespace offramp {

/* The statement that replaces MARK's, which is a DIR_OFFLOAD or a DIR_TRANSFER. */
tree lower_offload(const marker &mark);

} // namespace offramp
#endif
