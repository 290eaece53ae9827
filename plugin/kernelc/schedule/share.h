/* Making the function that each host thread runs, and calling it.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_SCHEDULE_SHARE_H
#define OFFRAMP_SCHEDULE_SHARE_H

#include "kernelc/schedule/driver.h"

/* Variables that a share's code can read: it is number PART of PARTS. */
struct share {
  struct ir_expr *part, *parts;
};

struct share new_share(struct launch *launch);
/* Where part number PART starts if COUNT items are shared among PARTS. */
struct ir_expr *share_boundary(struct ir_expr *count, struct ir_expr *part, struct ir_expr *parts);
/* The test that the processor has those instructions. */
struct ir_expr *has_simd(struct launch *launch, enum offramp_simd simd);
/* Runs BODY once for each of the driver's PARTS, compiled for the best instructions that the
   machine has from LOWEST to HIGHEST. */
void launch_shares(struct launch *launch, struct share share, struct ir_expr *parts, ir_list body,
                   enum offramp_simd lowest, enum offramp_simd highest);

#endif
