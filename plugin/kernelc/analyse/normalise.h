/* The steps of normalise_function and simplify_function.
   SPDX-License-Identifier: GPL-3.0-or-later

   Each indexes the function for itself, and returns whether it changed anything. */
#ifndef OFFRAMP_ANALYSE_NORMALISE_H
#define OFFRAMP_ANALYSE_NORMALISE_H

#include "ir/build.h"
#include "ir/walk.h"

/* Replaces copies and constants by their values, and reuses what was computed or loaded before. */
bool propagate_values(struct ir_function *function);
bool remove_dead_code(struct ir_function *function);
/* Joins the variables that pass one value to each other by copies. */
bool coalesce_variables(struct ir_function *function);
/* Makes selects of two-armed assignments, and one test of nested ones that guard a jump. */
bool merge_choices(struct ir_function *function);
/* Makes FORs of counted LOOPs, and derives induction variables from the counters. */
bool count_loops(struct ir_function *function);
/* A load that needs a guard comes to rest inside another loop only if SETTLE, since nothing can
   move it again. */
bool hoist_invariants(struct ir_function *function, const struct ir_region *region, bool settle);

/* If CHOICE only gives one variable one of two values: an ASSIGN that does the same; else null. */
struct ir_stmt *choice_as_assignment(const struct ir_stmt *choice);

/* The operands of STMT, and the expressions in its loop facts. */
ir_slots all_expressions(struct ir_stmt *stmt);
/* The pointers of reductions in memory, whose assignments have to stay as they are. */
struct ir_set pinned_variables(const struct ir_function *function);
/* The variables that some path reads before it assigns them; parameters are among them. */
struct ir_set read_unassigned(const struct ir_function *function);
/* Those that are assigned in one place, and always before they are read. */
struct ir_set settled_variables(const struct ir_function *function);
/* Takes the statements whose `order` is marked in DOOMED out of LIST, at any depth. */
void remove_statements(ir_list *list, const bool *doomed);
/* The value of an ASSIGN, or the address of a LOAD. */
struct ir_expr *operand_of(const struct ir_stmt *stmt);

#endif
