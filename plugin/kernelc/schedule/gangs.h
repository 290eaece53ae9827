/* What the parts of separate_gangs share.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_SCHEDULE_GANGS_H
#define OFFRAMP_SCHEDULE_GANGS_H

#include "ir/ir.h"

/* Whether a loop around STMT is shared out, among gangs or at a level that its directive names. */
bool is_in_partitioned_loop(const struct ir_stmt *stmt);

bool is_within(ir_list loops, const struct ir_stmt *stmt);

/* False if some array must last across a gang's iterations of one of LOOPS.  Only if REWRITE are
   the copies made. */
bool privatise_per_iteration(struct ir_region *region, ir_list loops, bool rewrite);

#endif
