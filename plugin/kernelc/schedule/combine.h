/* Combining partial results across lanes and groups, always in the same order.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_SCHEDULE_COMBINE_H
#define OFFRAMP_SCHEDULE_COMBINE_H

#include "kernelc/schedule/partial.h"
#include "kernelc/schedule/target.h"

/* The most scratchpad that all the combining in a kernel takes. */
enum { EXCHANGE_BYTES = 8192 };

/* Leaves every lane of a group of up to MAX_LANES with the group's result.  All must come here. */
void combine_lanes(struct ir_builder *b, const struct target *target, partial_list partials,
                   unsigned max_lanes);

/* Leaves the first of each SIZE lanes, up to 32 and SPACING apart, with the result of them all.
   Both are powers of two. */
void combine_team(struct ir_builder *b, const struct target *target, partial_list partials,
                  struct ir_expr *size, struct ir_expr *spacing);

/* Leaves every lane of this group with the result of the COUNT entries of LEDGER. */
void combine_ledger(struct ir_builder *b, const struct target *target, partial_list partials,
                    unsigned max_lanes, struct ledger ledger, struct ir_expr *count);

/* Returns a builder for what only the last group to get here runs.  That group sees what the
   first lane of every other wrote before. */
struct ir_builder in_last_group(struct ir_builder *b, struct ir_expr *ticket);

/* Each combining ends with a barrier, so all those in KERNEL can use the same scratchpad. */
void share_exchange_buffers(struct ir_function *kernel);

#endif
