/* Turns optimised SSA GIMPLE into kernel IR.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_LIFT_H
#define OFFRAMP_GCC_LIFT_H

#include "ir/ir.h"

/* Why some code does not fit the IR, as a phrase such as "it calls through a pointer". */
struct lift_refusal {
  const char *reason;
  location_t at;
};

/* Starts a unit, to which the calls below add symbols, functions and regions. */
struct ir_unit *lift_begin_unit();

/* Lifts the outlined function of REGION and every routine that it reaches.  If one of them does
   not fit, the unit stays as it was, the answer is null and *REFUSAL says why. */
struct ir_region *lift_region(const struct compute_region *region, lift_refusal *refusal);

/* Likewise for a routine that other units may call. */
struct ir_function *lift_routine(tree decl, lift_refusal *refusal);

/* The declaration behind SYMBOL, or null if lifting did not make that symbol. */
tree lifted_decl(const struct ir_symbol *symbol);

#endif
