/* Whether two accesses from the same base can touch the same bytes.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_ANALYSE_OVERLAP_H
#define OFFRAMP_ANALYSE_OVERLAP_H

#include "kernelc/analyse/access.h"

enum iterations { DIFFERENT_ITERATIONS, ANY_ITERATIONS };

/* A test, to be made before SCOPE, that holds only if A and B miss each other in those iterations
   of LOOP when their bases are equal.  It is the constant true if they always do, and null if no
   useful test is known.  It rests on what SCOPE has assumed. */
struct ir_expr *never_overlap_if(struct scope *scope, const struct ir_stmt *loop,
                                 const struct access *a, const struct access *b,
                                 enum iterations iterations);

#endif
