/* With -fplugin-arg-offramp-trace-rewrites, a driver prints the rewrites behind each launch.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/schedule/trace.h"
#include "kernelc/schedule/band.h"

/* A loop is known by its counter, which a second version of it does not share. */
struct trace {
  struct ir_set counters[REWRITE_COUNT];
};

struct trace *new_trace(const struct schedule_options *options) {
  return options->traces ? IR_NEW(struct trace) : NULL;
}

void trace_rewrite(struct launch *launch, enum rewrite rewrite) {
  if (!launch->driver->trace)
    return;
  const char *line = ir_format("rewrite: %s", rewrite_name(rewrite));
  ir_emit_library_call(&launch->host, IR_VOID, "puts", ir_text(line), NULL);
}

void note_rewrite(const struct driver *driver, const struct ir_stmt *nest, enum rewrite rewrite) {
  if (driver->trace)
    ir_set_add(&driver->trace->counters[rewrite], nest->dest);
}

void trace_nest(struct launch *launch) {
  const struct trace *trace = launch->driver->trace;
  if (!trace)
    return;
  for (int rewrite = 0; rewrite < REWRITE_COUNT; rewrite++)
    if (ir_set_has(trace->counters[rewrite], launch->nest->dest))
      trace_rewrite(launch, rewrite);
  const struct band *band = band_of(launch->driver, launch->nest);
  if (band->rank > 1)
    trace_rewrite(launch, REWRITE_COLLAPSE);
  if (band->axes[band->rank - 1].depth != band->rank - 1)
    trace_rewrite(launch, REWRITE_INTERCHANGE);
}
