/* OpenMP's teams in lifted code; ir/team.h says how they arrive.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_ANALYSE_OPENMP_H
#define OFFRAMP_ANALYSE_OPENMP_H

#include "kernelc/analyse/calls.h"

/* Keeps one form of each team in FUNCTION, and gives its
   loops the promises that OpenMP makes.  Teams fork only in a REGION that is IR_OFFLOAD; that is
   null for a routine. */
void resolve_teams(struct ir_unit *unit, struct ir_function *function,
                   const struct ir_region *region);

/* What is left of the teams once loops are decided. */
struct team_summary {
  bool has_loops;      /* OpenMP asked for some parallel loop */
  bool counts_threads; /* some team has numbered threads */
};
/* Removes the loops' roles, with a refusal for each that is serial against OpenMP's wishes. */
struct team_summary finish_teams(struct ir_unit *unit, struct ir_function *function);

/* A call that makes the code around it unfit for a GPU. */
struct ir_stmt *refusal_at(struct ir_unit *unit, struct ir_location at, const char *reason);

#endif
