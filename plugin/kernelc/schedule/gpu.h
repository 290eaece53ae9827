/* The ways to map a nest to groups and lanes.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_SCHEDULE_GPU_H
#define OFFRAMP_SCHEDULE_GPU_H

#include "kernelc/schedule/blocks.h"
#include "kernelc/schedule/kernel.h"

/* Chooses among those below, at run time where sizes decide, and launches the nest. */
void launch_nest(struct launch *launch);

/* The loop that neighbouring lanes will mostly go along at STMT, in BAND's body; or null. */
const struct ir_stmt *loop_across_lanes(const struct driver *driver, const struct band *band,
                                        const struct ir_stmt *stmt);

/* A lane for each iteration of the band; it runs any inner loops by itself. */
void map_to_lanes(struct launch *launch, const struct band *band);

/* The inner loops that the lanes of a group could share, if the band's iterations went to groups.
 */
ir_list shareable_loops(const struct band *band);
/* A group for each iteration of the band, its lanes sharing LOOPS, of about WIDTH iterations. */
void map_to_groups(struct launch *launch, const struct band *band, ir_list loops,
                   struct ir_expr *width);

/* The same with only a few lanes for each iteration.  Neighbouring lanes are members of one team
   if MEMBERS_ADJOIN, and otherwise take neighbouring iterations of the band. */
bool suits_teams(const struct driver *driver, const struct band *band, ir_list loops);
void map_to_teams(struct launch *launch, const struct band *band, struct ir_stmt *loop,
                  struct ir_expr *width, bool members_adjoin);

/* These two take the sizes that they suit, if the band does, and leave LAUNCH with the rest. */
void map_to_tiles(struct launch *launch, const struct band *band);
void map_to_stages(struct launch *launch, const struct band *band);

/* The lanes that the device holds at once. */
struct ir_expr *resident_lanes(struct launch *launch);
/* WANTED lanes, or as many as the device allows. */
struct ir_expr *lanes_up_to(struct launch *launch, struct ir_expr *wanted);
/* WANTED groups, but no more than a launch can have, or than a reduction can cheaply combine. */
struct ir_expr *groups_up_to(struct launch *launch, const struct band *band,
                             struct ir_expr *wanted);

#endif
