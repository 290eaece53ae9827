/* What `loop` directives say of loops, and the marker calls that carry it through optimisation.
   SPDX-License-Identifier: GPL-3.0-or-later

   A marker is a call that touches no memory and returns its third argument, VALUE.  Its first two
   are constants that name the loop and the reduction.  The markers of a loop open its body:

     token = marker (loop, -1, token);    the loop itself
     r = marker (loop, k, r);             a scalar reduction
     p = marker (loop, k, start, count);  a reduction in memory, which the body reaches through p

   The token starts at a constant just before the loop, and nothing else uses it.  So the markers
   belong to the loop whose header PHI is the token's VALUE; if that is no such PHI, the loop did
   not survive and they say nothing.  Inlining can give several loops one annotation.

   Private aggregates are ordinary locals of the loop's body.  Like the user's and those of inlined
   callees, they are clobbered wherever their scope ends, so a local belongs to the innermost loop
   in which every path from each of its mentions to the latch meets a clobber.  GCC's unnamed
   temporaries may have no clobber, and live within one statement. */
#ifndef OFFRAMP_GCC_ANNOTATION_H
#define OFFRAMP_GCC_ANNOTATION_H

#include "gcc/compat.h"

#include "ir/ir.h"

namespace offramp {

/* A scalar in each element of a reduction in memory. */
struct reduction_part {
  tree type;
  int64_t offset;
};

struct loop_reduction {
  ir_reduction_op op;
  const char *name;
  /* In memory, one ir_reduction for each part; a scalar has none. */
  std::vector<reduction_part> parts;
  int64_t stride;
};

struct loop_annotation {
  location_t at; /* of the `for` */
  ir_promise promise;
  unsigned levels;
  std::vector<loop_reduction> reductions;
  /* The promise is OpenACC's default, so it does not hold when a region in place calls the loop. */
  bool is_presumed = false;
};

struct loop_marker {
  const loop_annotation *loop;
  const loop_reduction *reduction; /* null for the token */
  tree value;
  tree count; /* of elements in memory, an int64_t; or null */
};

bool is_loop_marker(tree function);
/* Whether STATEMENT is a marker.  If so, fills *MARKER. */
bool read_loop_marker(const gimple *statement, loop_marker *marker);

/* Turns each marker of the current function, which is in SSA form, into a copy of its VALUE. */
void remove_loop_markers();

/* Records LOOP, and returns its number. */
int add_loop_annotation(const loop_annotation &loop);
/* A marker in GENERIC, of VALUE's type.  REDUCTION is -1 for the token. */
tree build_loop_marker(int loop, int reduction, tree value, tree count = NULL_TREE);

/* An int that is 1 in a device copy and 0 in host code. */
tree build_copy_test(location_t at);
/* An int that is 1 in a device copy and in the function that it was made from, and otherwise 0. */
tree build_callee_test(location_t at);
/* Gives the tests in the current function, a new copy, their answer. */
void answer_copy_tests();
/* The same for the function that a copy was made from. */
void answer_callee_tests();

} // namespace offramp
#endif
