/* The ways to run a thread's share of a nest.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_SCHEDULE_HOST_H
#define OFFRAMP_SCHEDULE_HOST_H

#include "kernelc/schedule/reuse.h"
#include "kernelc/schedule/share.h"

/* The band's own loops over a part of its range, in the order that suits memory. */
void emit_chunks(struct ir_builder *b, const struct driver *driver, const struct band *band,
                 partial_list partials, struct share share);

/* Strips pay if the inner loop strides through memory, or cannot be vectorised itself. */
bool wants_strips(const struct sweep *sweep);

/* The loop that those make the innermost around STMT, in BAND's body. */
const struct ir_stmt *loop_in_vectors(const struct driver *driver, const struct band *band,
                                      const struct ir_stmt *stmt);

/* Blocks of points held in vector registers, wide enough for SIMD. */
void emit_panels(struct ir_builder *b, const struct reuse *reuse, partial_list partials,
                 struct share share, enum offramp_simd simd);

/* Arrays that keep the `held` variables of POINTS iterations of a sweep. */
struct held {
  const struct sweep *sweep;
  ir_exprs arrays;
};
struct held held_arrays(struct ir_builder *b, const struct sweep *sweep, int64_t points);
void held_save(struct ir_builder *b, const struct held *held, struct ir_renaming *renaming,
               struct ir_expr *index, struct ir_set which);
void held_restore(struct ir_builder *b, const struct held *held, struct ir_renaming *renaming,
                  struct ir_expr *index);
/* What the iteration at POINT does before and after the inner loop, with its state at INDEX. */
void held_start(struct ir_builder *b, const struct held *held, struct point point,
                struct ir_expr *index);
void held_finish(struct ir_builder *b, const struct held *held, partial_list partials,
                 struct point point, struct ir_expr *index);

#endif
