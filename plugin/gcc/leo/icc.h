/* What icc understood with no header and LEO programs rely on: attributes, intrinsics and hints.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_ICC_H
#define OFFRAMP_GCC_ICC_H

#include "gcc/compat.h"

namespace offramp {

void start_icc_extensions();
/* Sets the preprocessor up for them, under -E too. */
void accept_icc_extensions();

} // namespace offramp
#endif
