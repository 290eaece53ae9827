/* Sparing a lane the wait for loads that follow stores.
   SPDX-License-Identifier: GPL-3.0-or-later

   These rewrite the body of GUARD's nest, and return whether they did.  The new body is right only
   if the tests that GUARD has gained hold. */
#ifndef OFFRAMP_SCHEDULE_FORWARD_H
#define OFFRAMP_SCHEDULE_FORWARD_H

#include "kernelc/analyse/guard.h"
#include "kernelc/schedule/driver.h"

/* Drops the loads of what was just stored, and moves stores past the other loads. */
bool forward_stores(struct guard *guard, struct ir_set read_early);

/* Whether STMT is an innermost serial loop that stores, and runs every turn to its end. */
bool is_serial_sweep(const struct ir_stmt *stmt);
/* Makes the serial sweeps in LIST load a turn ahead what they do not write. */
bool load_ahead(struct guard *guard, ir_list *list);

/* As guard_require, within a limit on the number of tests. */
bool require_apart(struct guard *guard, struct ir_expr *test);

#endif
