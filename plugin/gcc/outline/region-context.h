/* What the directives of one compute region tell one another while they are lowered.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_REGION_CONTEXT_H
#define OFFRAMP_GCC_REGION_CONTEXT_H

#include "gcc/outline/reduction.h"

namespace offramp {

struct region_context {
  /* From the outside in.  A routine's loops are those of a `parallel` region. */
  dir_construct construct = DIR_PARALLEL;
  std::vector<reduction> open_reductions; /* of the construct, then of the enclosing loops */
  bool in_parallel_loop = false;
  bool in_place = false;       /* as the compute construct's directive */
  variable_set hinted;         /* named by a hint */
  variable_set results;        /* those among them that it says are written */
  bool shares_scratch = false; /* iterations may use one array as if each had its own */

  /* From the inside out. */
  variable_set reduced;         /* in a `reduction` clause */
  variable_set counters;        /* of `loop` directives */
  variable_set set_in_parallel; /* assigned in an independent loop */
  std::vector<tree> atomics;    /* the objects of `atomic` constructs */
};

/* That of the region, or of the routine, that is being lowered. */
extern region_context context;

/* Whether an atomic construct, from number FIRST on, works on OBJECT. */
inline bool is_atomic(tree object, size_t first = 0) {
  return std::any_of(context.atomics.begin() + (ptrdiff_t)first, context.atomics.end(),
                     [&](tree atomic) { return same_object(atomic, object); });
}

} // namespace offramp
#endif
