/* What a floating-point minimum or maximum does once its running value is NaN.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_ANALYSE_NANS_H
#define OFFRAMP_ANALYSE_NANS_H

#include "ir/ir.h"

bool is_nan_test(const struct ir_expr *expr);

/* Sets `nans` in each such reduction of FUNCTION, which must be indexed. */
void classify_nans(struct ir_function *function);
/* Whether a scalar reduction of LOOP depends on where a NaN comes. */
bool forgets_nans(const struct ir_stmt *loop);

#endif
