/* From a control-flow graph to structured statements.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_IR_FLOW_H
#define OFFRAMP_IR_FLOW_H

#include "ir/ir.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef IR_VEC(struct ir_node *) ir_nodes;

/* A basic block. */
struct ir_node {
  ir_list body;
  /* Control goes to next[0], or to next[1] if there is a CONDITION and it is false.  With no
     next[0], the function ends. */
  struct ir_expr *condition;
  struct ir_node *next[2];
  struct ir_location at;             /* of the branch, and of the loop if this heads one */
  const struct ir_loop_facts *facts; /* for that loop; may be null */

  /* The rest starts as zero, for the functions below. */
  struct ir_node *loop; /* the header of the innermost loop that holds this; a header's is itself */
  struct ir_node *outer; /* of a header: that of the loop around its own */
  struct ir_cycle_mark *mark;
  struct ir_placement *placement;
};

/* Sets `loop` and `outer` in all that ENTRY reaches; no edge may lead to ENTRY.  A cycle that can
   be entered at several nodes gets a new header, which picks one by a new variable. */
void ir_find_loops(struct ir_function *function, struct ir_node *entry);

/* Makes the body of FUNCTION from the graph at ENTRY, which is used up. */
void ir_structure(struct ir_function *function, struct ir_node *entry);

/* Drops needless jumps, blocks and branches, and code that nothing reaches.  Returns whether it
   changed anything. */
bool ir_tidy_flow(struct ir_function *function);

/* Whether control can reach the end of LIST, judging by its last statement. */
bool ir_falls_through(ir_list list);

/* The opposite of CONDITION, with no NOT where a comparison can say it. */
struct ir_expr *ir_negate(struct ir_expr *condition);

#ifdef __cplusplus
}
#endif
#endif
