/* What the host can work out about a region before that region runs.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_ANALYSE_FORESIGHT_H
#define OFFRAMP_ANALYSE_FORESIGHT_H

#include "kernelc/analyse/access.h"

/* The variables whose values depend on data that the region computes or indexes. */
struct ir_set unforeseeable_variables(const struct ir_region *region);

/* Whether the host can tell how often LOOP runs. */
bool is_foreseeable_loop(struct ir_set unknown, struct ir_stmt *loop);
/* Whether the host can tell if STMT is reached. */
bool is_foreseeably_reached(struct ir_set unknown, const struct ir_stmt *stmt);

/* A foreseeable test that holds whenever CONDITION, evaluated at USE, is WANTED.  Null if the
   condition limits a subscript by something unforeseeable, as `i < length[row]` does. */
struct ir_expr *may_be(struct ir_set unknown, struct ir_expr *condition, bool wanted,
                       const struct ir_stmt *use);

/* The jumps in OUTER of which the host cannot tell whether they are taken, once OUTER is reached.
 */
ir_list unforeseeable_jumps(struct ir_set unknown, const struct ir_stmt *outer);

#endif
