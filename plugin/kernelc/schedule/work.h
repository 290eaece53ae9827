/* Estimates of how much a piece of code does.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_SCHEDULE_WORK_H
#define OFFRAMP_SCHEDULE_WORK_H

#include "kernelc/analyse/poly.h"

/* A typical trip count of LOOP, which lies in SCOPE, as an i64 that is valid before the scope. */
struct ir_expr *typical_trips(struct scope *scope, struct ir_stmt *loop);

/* Whether that count is more than a guess for SCOPE's loop and for each inside it. */
bool has_known_trips(struct scope *scope);

/* The simple operations that SCOPE's statement does, as an f64 that is valid before it. */
struct ir_expr *operations_in(struct scope *scope);
/* The same for one typical execution of STMT, which lies in SCOPE. */
struct ir_expr *operations_of(struct scope *scope, struct ir_stmt *stmt);

/* How often STMT, which lies in SCOPE, runs if every branch is taken; an i64. */
struct ir_expr *executions_of(struct scope *scope, const struct ir_stmt *stmt);

/* How many iterations of LOOP, and of the parallel loops in it, can run at once; an i64. */
struct ir_expr *parallel_width(struct scope *scope, struct ir_stmt *loop);

/* COUNT, an f64, as an i64 that cannot overflow. */
struct ir_expr *whole_count(struct ir_expr *count);

/* The atomics that SCOPE's statement does, as an i64. */
struct ir_expr *atomics_in(struct scope *scope);

/* Whether some iterations of SCOPE's loop may take much longer than others. */
bool is_uneven(struct scope *scope);

#endif
