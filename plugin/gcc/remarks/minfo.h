/* Puts remarks in order, and prints them as PGI's -Minfo does.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_MINFO_H
#define OFFRAMP_GCC_MINFO_H

#include "ir/ir.h"

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Whether REMARK continues the one before it. */
bool minfo_continues(const struct ir_remark *remark);

/* The feedback among REMARKS, by function and then by line, with nothing said twice.  What is about
   a target that is not in the mask TARGETS is left out. */
ir_remarks minfo_arrange(ir_remarks remarks, unsigned targets);
void minfo_print(FILE *out, ir_remarks arranged);

/* The mask of the targets in a LIST such as "nvidia,multicore"; 0 if a name is unknown. */
unsigned minfo_targets(const char *list);

#ifdef __cplusplus
}
#endif
#endif
