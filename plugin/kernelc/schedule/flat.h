/* A band's iterations dealt out one by one to a team of lanes.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_SCHEDULE_FLAT_H
#define OFFRAMP_SCHEDULE_FLAT_H

#include "kernelc/schedule/interleave.h"

/* The running lane is number MEMBER of SIZE; both are i64. */
struct team {
  struct ir_expr *member, *size;
  struct launch *launch; /* if the team is that whole launch, so its driver can prepare things */
};

/* Right for a team of any size. */
void emit_flat(struct ir_builder *b, const struct band *band, partial_list partials,
               const struct interleaving *plan, struct team team);

#endif
