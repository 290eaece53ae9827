/* Remarks on kernels.  A schedule says what it does as it goes, and each launch then gets a block
   in PGI's form: a heading, a line for each loop, and the details.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_SCHEDULE_REMARKS_H
#define OFFRAMP_SCHEDULE_REMARKS_H

#include "kernelc/schedule/band.h"

struct explanation *new_explanation(void);

/* The next launch shares out BAND, or LOOP, among LEVELS: IR_GANG for groups or host threads, and
   IR_VECTOR for lanes.  TILE, such as "64,64", is null unless it does so in tiles. */
void explain_band(const struct driver *driver, const struct band *band, unsigned levels,
                  const char *tile);
void explain_loop(const struct driver *driver, const struct ir_stmt *loop, unsigned levels);

/* The line that the next launch goes by, here and in reports at run time. */
struct ir_location launch_place(const struct launch *launch);

/* FUNCTION, a kernel or a thread's share, runs STEPS of the region. */
void explain_launch(const struct launch *launch, ir_list steps, struct ir_function *function);
/* The next launch shares out its loops as the last one did. */
void explain_again(const struct driver *driver);
/* Adds what no launch has taken up. */
void finish_explaining(const struct driver *driver);

#endif
