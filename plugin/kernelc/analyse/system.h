/* Systems of affine constraints on two executions of a loop's body, solved by isl.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_ANALYSE_SYSTEM_H
#define OFFRAMP_ANALYSE_SYSTEM_H

#include "kernelc/analyse/poly.h"

/* FIRST, in one execution, plus SECOND, in the other, is zero or else is at least zero. */
struct constraint {
  const struct poly *first, *second;
  bool is_equality;
};

/* Each execution has its own counters for LOOP and the loops in it.  They share all else. */
struct system {
  const struct scope *scope;
  const struct ir_stmt *loop;
  IR_VEC(const struct constraint *) constraints;
};

/* A constraint with a null polynomial is left out, which can only add solutions. */
void system_require(struct system *system, const struct poly *first, const struct poly *second,
                    bool is_equality);

/* False only if it is proved that no integers satisfy SYSTEM. */
bool system_may_be_solved(const struct system *system);

/* Whether FACTOR is a counter that the two executions do not share. */
bool is_own_counter(const struct scope *scope, const struct ir_stmt *loop,
                    const struct ir_expr *factor);

#endif
