/* The least and greatest values that polynomials take as loops run.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_ANALYSE_EXTREME_H
#define OFFRAMP_ANALYSE_EXTREME_H

#include "kernelc/analyse/poly.h"

enum side { LOWEST, HIGHEST };

typedef IR_VEC(const struct poly *) poly_list;

/* Values that LOOP's counter never passes on SIDE: several if that bound is a min or a max. */
poly_list counter_limits(struct scope *scope, const struct ir_stmt *loop, enum side side);

/* The number of times that LOOP runs, if it runs at all; or null. */
const struct poly *trip_count(struct scope *scope, const struct ir_stmt *loop);

/* A value that POLY never passes on SIDE while OUTERMOST and the loops in it run, provided that
   each polynomial added to *NONNEGATIVE is so.  Null if there is none to give. */
const struct poly *poly_extreme(struct scope *scope, const struct poly *poly, enum side side,
                                const struct ir_stmt *outermost, poly_list *nonnegative);

/* Whether POLY is negative once its factors are large and positive, as sizes are. */
bool poly_tends_negative(const struct poly *poly);

/* Whether POLY >= 0 follows from STMT being reached. */
bool poly_is_nonnegative_at(struct scope *scope, const struct poly *poly,
                            const struct ir_stmt *stmt);

/* The run-time test that each of POLYS is at least zero. */
struct ir_expr *all_nonnegative(poly_list polys);

#endif
