/* Preparing a host function's innermost parallel loops for GCC's vectoriser.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_SCHEDULE_SIMD_H
#define OFFRAMP_SCHEDULE_SIMD_H

#include "ir/ir.h"

/* Returns whether FUNCTION has any such loop. */
bool vectorise(struct ir_function *function);

#endif
