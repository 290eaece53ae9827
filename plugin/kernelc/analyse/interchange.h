/* Moving a serial loop inside the independent loops that it holds.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_ANALYSE_INTERCHANGE_H
#define OFFRAMP_ANALYSE_INTERCHANGE_H

#include "kernelc/analyse/guard.h"

/* Whether LOOP has the shape for it. */
bool may_sink(struct ir_stmt *loop);

/* Does so wherever the nest that GUARD is for allows.  Statements keep their places, so the nest
   stays the same statement. */
void sink_serial_loops(struct guard *guard);

#endif
