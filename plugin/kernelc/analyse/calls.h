/* Questions on what a statement calls.  Each takes a statement of any kind.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_ANALYSE_CALLS_H
#define OFFRAMP_ANALYSE_CALLS_H

#include "ir/walk.h"

/* Whether STMT calls the library function NAME, or one of NAMES, which end with null. */
bool is_call_of(const struct ir_stmt *stmt, const char *name);
bool calls_one_of(const struct ir_stmt *stmt, const char *const *names);

/* Whether it calls a function of the user's, in this unit or another. */
bool is_routine_call(const struct ir_stmt *stmt);
bool calls_routines(ir_list body); /* at any depth */

/* Whether it calls something that ends the program. */
bool only_stops(const struct ir_stmt *stmt);

#endif
