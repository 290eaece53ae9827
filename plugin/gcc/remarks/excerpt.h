/* Quotes the user's source, for remarks.
   SPDX-License-Identifier: GPL-3.0-or-later

   These only read text, and know nothing of macros, so each gives up unless what it finds has the
   expected form. */
#ifndef OFFRAMP_GCC_EXCERPT_H
#define OFFRAMP_GCC_EXCERPT_H

#include "ir/ir.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The operand, such as `s->a[i + 1]` or `*p`, that the assignment at AT sets or, unless it must be
   WRITTEN, the innermost one that AT lies in; or null. */
const char *excerpt_operand(struct ir_location at, bool written);

/* The N of the `for (i = 0; i < N; i++)` in whose head AT lies; or null. */
const char *excerpt_trips(struct ir_location at);

/* As strings, what stands in each pair of brackets after NAME, which is declared at AT. */
ir_exprs excerpt_extents(struct ir_location at, const char *name);

#ifdef __cplusplus
}
#endif
#endif
