/* With -fplugin-arg-offramp-trace-rewrites, a driver prints the rewrites behind each launch.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_SCHEDULE_TRACE_H
#define OFFRAMP_SCHEDULE_TRACE_H

#include "kernelc/schedule/driver.h"

/* Null unless OPTIONS ask for a trace. */
struct trace *new_trace(const struct schedule_options *options);
/* REWRITE made the variant that LAUNCH is about to run. */
void trace_rewrite(struct launch *launch, enum rewrite rewrite);
/* REWRITE made every variant of NEST that is launched from now on. */
void note_rewrite(const struct driver *driver, const struct ir_stmt *nest, enum rewrite rewrite);
/* Traces those, and what the nest's band has had done to it. */
void trace_nest(struct launch *launch);

#endif
