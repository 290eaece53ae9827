/* Ties what `reduction` clauses name to the loops that compute it.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_REDUCTION_H
#define OFFRAMP_GCC_REDUCTION_H

#include "gcc/outline/loop-nest.h"
#include "gcc/outline/private.h"
#include "gcc/prepare/annotation.h"

namespace offramp {

/* One variable of a `reduction` clause. */
struct reduction {
  loop_reduction facts;
  section data;
  extent part;      /* in memory */
  bool is_scalar;   /* a whole integer or real variable or member */
  bool is_element;  /* one such element */
  bool is_whole;    /* no subscripts */
  bool expressible; /* ir_reductions in memory can stand for it */
};

/* What OP comes to when each result is converted back to TYPE, which may be bool. */
ir_reduction_op operator_for(tree type, ir_reduction_op op);

/* MARK's reductions, with their bounds evaluated in OUT.  One whose operator does not suit its
   type gets an error, and is left out. */
std::vector<reduction> evaluate_reductions(code &out, const marker &mark);

/* Whether running NEST on private copies of WANTED is sure to give the serial answer.  May restate
   WANTED as a scalar. */
bool suits(reduction &wanted, const loop_nest &nest);

/* Adds the markers of WANTED, which is reduction NUMBER of the annotations that start at
   FIRST_LOOP, to NEST.  BEFORE and AFTER come just around it, and BEFORE holds AFTER. */
void mark_reduction(code &before, code &after, const reduction &wanted, int number,
                    const loop_nest &nest, int first_loop);

} // namespace offramp
#endif
