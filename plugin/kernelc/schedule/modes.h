/* Making a group's lanes act as the execution modes say.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_SCHEDULE_MODES_H
#define OFFRAMP_SCHEDULE_MODES_H

#include "ir/ir.h"

/* Inserts the predicates, broadcasts and barriers that KERNEL's modes call for.  Barriers go only
   where all control flow is redundant, so every lane reaches each of them. */
void enforce_modes(struct ir_function *kernel);

#endif
