/* The cost model: how long a region would take on host threads and on a GPU.
   SPDX-License-Identifier: MIT

   The GPU is not asked about itself, since asking is most of the cost of using it. */
#include "core/estimate.h"
#include <stdlib.h>

/* Nanoseconds.  Loops with no known end are not vectorised, so their operations cost more. */
static const double host_operation = 0.15, open_ended_operation = 0.5, host_byte = 0.1;
static const double lane_operation = 2, kernel_launch = 10e3, transfer_start = 10e3;
/* A transfer is limited by the link, and by the threads that fill its buffers. */
static const double link_byte = 0.04, staged_byte = 0.15;
enum { GPU_LANES = 4096, THREADS_THAT_FILL_MEMORY = 6 };

void offramp_estimate_direction(struct offramp_run *run, int64_t map, int64_t direction) {
  if (map < 0)
    run->estimate->other_direction |= direction;
  else
    run->estimate->uses.at[map].direction |= direction;
}

void offramp_estimate_range(struct offramp_run *run, int64_t map, int64_t low, int64_t high,
                            int64_t is_filled) {
  struct ofr_map_use *use = &run->estimate->uses.at[map];
  struct ofr_range range = {(char *)use->map->base + low, (char *)use->map->base + high};
  use->touched = ofr_bytes(use->touched) > 0 ? ofr_hull(use->touched, range) : range;
  if (!is_filled)
    return;
  if (range.start <= use->filled.end && use->filled.start <= range.end)
    use->filled = ofr_hull(use->filled, range);
  else if (ofr_bytes(range) > ofr_bytes(use->filled))
    use->filled = range;
}

void offramp_estimate_work(struct offramp_run *run, double operations, int64_t width,
                           double repeats, int64_t is_guess) {
  struct ofr_estimate *estimate = run->estimate;
  width = OFR_MAX(width, 1);
  double alone = repeats * operations * (is_guess ? open_ended_operation : host_operation);
  estimate->shared_time += width > 1 ? alone : 0;
  estimate->host_time += alone / (double)OFR_MIN(width, estimate->threads);
  estimate->gpu_time +=
      repeats * (kernel_launch + operations * lane_operation / (double)OFR_MIN(width, GPU_LANES));
  estimate->is_guess |= is_guess != 0;
}

static size_t bytes_of(const struct ofr_map_use *use) {
  bool is_narrowed = (use->map->flags & OFFRAMP_MAP_IMPLICIT) && ofr_bytes(use->touched) > 0;
  return ofr_bytes(is_narrowed ? use->touched : ofr_section(use->map));
}

static int transfers_of(const struct ofr_map_use *use) {
  int64_t flags = use->map->flags;
  if (flags & OFFRAMP_MAP_IMPLICIT)
    flags &= use->direction;
  return (flags & (OFFRAMP_MAP_TO | OFFRAMP_MAP_PRIVATE) ? 1 : 0) +
         (flags & OFFRAMP_MAP_FROM ? 1 : 0);
}

static void count_data(struct ofr_estimate *estimate) {
  double moved_byte = OFR_MAX(link_byte, staged_byte / estimate->threads);
  double streamed = 0;
  for (size_t i = 0; i < estimate->uses.count; i++) {
    const struct ofr_map_use *use = &estimate->uses.at[i];
    double bytes = (double)bytes_of(use);
    estimate->gpu_time += transfers_of(use) * (transfer_start + bytes * moved_byte);
    streamed += use->direction ? bytes * host_byte : 0;
  }
  /* A region may touch far less than its clauses name, but at most a word in each operation. */
  streamed = OFR_MIN(streamed, estimate->shared_time * sizeof(double) * host_byte / host_operation);
  estimate->shared_time = OFR_MAX(estimate->shared_time, streamed);
  estimate->host_time =
      OFR_MAX(estimate->host_time, streamed / OFR_MIN(estimate->threads, THREADS_THAT_FILL_MEMORY));
}

static void add_uses(struct ofr_estimate *estimate, const struct offramp_map *maps, size_t count) {
  for (size_t i = 0; i < count; i++)
    *OFR_APPEND(estimate->uses) = (struct ofr_map_use){.map = &maps[i]};
}

void ofr_make_estimate(struct ofr_estimate *estimate, struct offramp_run *run, const void *record) {
  OFR_START(estimate->uses);
  add_uses(estimate, run->maps, run->map_count);
  add_uses(estimate, run->region->globals, (size_t)run->region->global_count);
  estimate->other_direction = 0;
  estimate->threads = (int)run->queue->device->facts.units;
  estimate->shared_time = estimate->host_time = estimate->gpu_time = 0;
  estimate->is_guess = false;
  run->estimate = estimate;
  run->region->estimate(run, record);
  run->estimate = NULL;
  count_data(estimate);
}

void ofr_finish_estimate(struct ofr_estimate *estimate) {
  OFR_FINISH(estimate->uses);
}
