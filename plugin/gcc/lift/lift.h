/* Turns optimised SSA GIMPLE into kernel IR.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_LIFT_H
#define OFFRAMP_GCC_LIFT_H

#include "gcc/prepare/region.h"

namespace offramp {

/* Why some code does not fit the IR, as a phrase such as "it calls through a pointer". */
struct lift_refusal {
  const char *reason;
  location_t at;
};

/* Starts a unit, to which the calls below add symbols, functions and regions. */
ir_unit *lift_begin_unit();

/* Lifts the device copy of REGION and every routine that it reaches.  If one of them does not
   fit, the unit stays as it was, the answer is null and *REFUSAL says why. */
ir_region *lift_region(const compute_region *region, lift_refusal *refusal);

/* Likewise for the device copy of a routine that other units may call. */
ir_function *lift_routine(tree copy, lift_refusal *refusal);

/* The variable, device copy or declared function behind SYMBOL; null if lifting did not make that
   symbol, or made it for a library function that the user's code does not name. */
tree lifted_decl(const ir_symbol *symbol);

} // namespace offramp
#endif
