/* Neighbouring iterations in one lane, so that their narrow accesses become one wide one.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_SCHEDULE_WIDEN_H
#define OFFRAMP_SCHEDULE_WIDEN_H

#include "kernelc/schedule/interleave.h"

/* Fills PLAN's `run` and `widened`, if the band has accesses that gain. */
void plan_widening(const struct driver *driver, const struct band *band, struct interleaving *plan);

/* The test that the band's first run is aligned in every widened array. */
struct ir_expr *runs_are_aligned(const struct band *band, const struct interleaving *plan);

/* Emits the run of iterations that starts FIRST steps into the band. */
void emit_run(struct ir_builder *b, const struct band *band, partial_list partials,
              const struct interleaving *plan, struct ir_expr *first);

/* One access of BYTES, which is also how well both ends are aligned. */
struct ir_stmt *emit_wide_copy(struct ir_builder *b, struct ir_expr *to, struct ir_expr *from,
                               unsigned bytes);

#endif
