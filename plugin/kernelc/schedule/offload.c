/* Compiles a region that one thread runs, and whose parallelism is OpenMP's.
   SPDX-License-Identifier: GPL-3.0-or-later

   Such regions share their device's memory for the life of the program, so one that a GPU cannot
   run keeps them all on host threads.  There the region as written, with real OpenMP, always works.
 */
#include "ir/team.h"
#include "kernelc/analyse/analyse.h"
#include "kernelc/analyse/openmp.h"
#include "kernelc/schedule/serial.h"

unsigned analyse_offload(struct ir_unit *unit, struct ir_region *region) {
  struct assumption assumption = assume_bounds_are_fixed(region);
  decide_loops(unit, region);
  check_assumption(region, assumption);
  struct team_summary teams = finish_teams(unit, region->function);
  if (teams.has_loops)
    region->flags |= OFFRAMP_REGION_FORKS;
  unsigned targets = 1U << OFFRAMP_TARGET_CUDA | 1U << OFFRAMP_TARGET_OPENCL;
  /* Only where nothing could tell our threads from OpenMP's. */
  if (teams.has_loops && !teams.counts_threads && !region->routine &&
      !ir_holds(region->function->body, IR_CALL))
    targets |= 1U << OFFRAMP_TARGET_THREADS;
  ir_index(region->function);
  keep_heap_out_of_loops(unit, region->function, region->function->body);
  return targets;
}

const char *describe_exclusion(const struct driver *driver) {
  const struct ir_region *region = driver->entry.region;
  bool is_general = driver->target->id == OFFRAMP_TARGET_CUDA;
  struct ir_location at = driver->refused_at;
  const char *place = at.line == region->function->at.line ? "" : ir_format(" (line %d)", at.line);
  return ir_format(region->routine ? IR_ROUTINE_EXCLUDES : IR_REGION_EXCLUDES,
                   is_general ? "a GPU" : "OpenCL", ir_format("%s%s", driver->refusal, place));
}
