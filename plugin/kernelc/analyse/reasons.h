/* Remarks on why a loop stays serial, and on what would change that.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_ANALYSE_REASONS_H
#define OFFRAMP_ANALYSE_REASONS_H

#include "kernelc/analyse/dependence.h"

/* A loop, and where remarks on it go. */
struct subject {
  struct ir_unit *unit;
  const struct ir_region *region;
  struct ir_stmt *loop;
};

const char *scalar_name(const struct ir_var *var);

void explain_conflict(struct subject s, struct conflict conflict);
/* VAR is what classify_scalars returned. */
void explain_carried_scalar(struct subject s, struct ir_var *var);
void explain_unknown_trips(struct subject s);
/* Adds to the verdict on a loop that is marked independent, if it may lack an `atomic`. */
void explain_risk(struct subject s);

#endif
