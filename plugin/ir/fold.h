/* Constant folding, for the makers of expressions.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_IR_FOLD_H
#define OFFRAMP_IR_FOLD_H

#include "ir/ir.h"

/* A simpler expression with exactly the same value, or null. */
struct ir_expr *ir_fold(enum ir_op op, enum ir_type type, struct ir_expr *a, struct ir_expr *b,
                        struct ir_expr *c);

#endif
