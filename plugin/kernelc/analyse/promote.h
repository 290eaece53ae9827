/* Keeping in a variable what a loop accumulates in one place in memory.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_ANALYSE_PROMOTE_H
#define OFFRAMP_ANALYSE_PROMOTE_H

#include "kernelc/analyse/guard.h"

/* Does so for every FOR of LIST, which holds the nest that GUARD is for, inner loops first. */
void promote_accumulators(struct guard *guard, ir_list *list);

#endif
