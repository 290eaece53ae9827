/* A slice of a region: the data that it touches, its launch, and its part of each reduction.
   SPDX-License-Identifier: MIT */
#include "core/slicing.h"
#include <stdlib.h>

/* ---- Iterations ---- */

/* Slices start at round numbers where that costs little balance, so that tiles stay whole. */
static int64_t boundary(const struct ofr_slicing *slicing, int slice) {
  enum { ROUNDEST = 1024, UNITS_IN_A_SLICE = 8 };
  if (slice == slicing->count)
    return slicing->first + slicing->trips;
  int64_t length = slicing->trips / slicing->count, unit = ROUNDEST;
  while (unit > 1 && unit * UNITS_IN_A_SLICE > length)
    unit /= 2;
  int64_t before = length * slice + slicing->trips % slicing->count * slice / slicing->count;
  return slicing->first + before / unit * unit;
}

int64_t offramp_slice_limit(struct offramp_run *run, int64_t end, int64_t whole) {
  return run->slice ? run->slice[end] : whole;
}

/* ---- Footprints ---- */

/* The start and the product may each wrap, as the program's own address arithmetic does. */
static int64_t offset_at(int64_t start, int64_t step, int64_t iteration) {
  return (int64_t)((uint64_t)start + (uint64_t)step * (uint64_t)iteration);
}

/* Bytes [low, high) from a use's base. */
struct offsets {
  int64_t low, high;
};

static struct offsets offsets_of(const struct ofr_footprint *use, int64_t first, int64_t last) {
  if (use->flags & OFFRAMP_USE_ANYWHERE)
    return (struct offsets){INT64_MIN, INT64_MAX};
  return (struct offsets){
      OFR_MIN(offset_at(use->low, use->low_step, first), offset_at(use->low, use->low_step, last)),
      OFR_MAX(offset_at(use->high, use->high_step, first),
              offset_at(use->high, use->high_step, last))};
}

bool ofr_stays_inside(const struct ofr_slicing *slicing, const struct ofr_footprint *use) {
  struct offsets all = offsets_of(use, slicing->first, slicing->first + slicing->trips - 1);
  struct ofr_range host = use->datum->host;
  return all.low >= host.start - use->base && all.high <= host.end - use->base;
}

/* A test in the loop may be all that keeps a subscript inside the data, so the range is clipped. */
static struct ofr_range range_of_use(const struct ofr_footprint *use, int64_t first, int64_t last) {
  struct offsets offsets = offsets_of(use, first, last);
  int64_t low = OFR_MAX(offsets.low, use->datum->host.start - use->base);
  int64_t high = OFR_MIN(offsets.high, use->datum->host.end - use->base);
  return low < high ? (struct ofr_range){use->base + low, use->base + high}
                    : (struct ofr_range){NULL, NULL};
}

static int compare_starts(const void *left, const void *right) {
  const char *a = ((const struct ofr_range *)left)->start;
  const char *b = ((const struct ofr_range *)right)->start;
  return (a > b) - (a < b);
}

/* Sorts and joins the ranges from number FROM on, and returns their bytes. */
static size_t join_ranges(struct ofr_reach *reach, size_t from) {
  struct ofr_range *ranges = reach->ranges.at;
  qsort(ranges + from, reach->ranges.count - from, sizeof *ranges, compare_starts);
  size_t count = from, bytes = 0;
  for (size_t i = from; i < reach->ranges.count; i++)
    if (count > from && ranges[i].start <= ranges[count - 1].end)
      ranges[count - 1] = ofr_hull(ranges[count - 1], ranges[i]);
    else
      ranges[count++] = ranges[i];
  reach->ranges.count = count;
  for (size_t i = from; i < count; i++)
    bytes += ofr_bytes(ranges[i]);
  return bytes;
}

static size_t add_slice(struct ofr_reach *reach, const struct ofr_slicing *slicing,
                        const struct ofr_datum *datum, int slice, int64_t flags) {
  size_t from = reach->ranges.count;
  int64_t first = boundary(slicing, slice), last = boundary(slicing, slice + 1) - 1;
  for (size_t i = 0; i < slicing->uses.count; i++) {
    const struct ofr_footprint *use = &slicing->uses.at[i];
    struct ofr_range range = range_of_use(use, first, last);
    if (use->datum == datum && (use->flags & flags) == flags && ofr_bytes(range) > 0)
      *OFR_APPEND(reach->ranges) = range;
  }
  return join_ranges(reach, from);
}

void ofr_find_reach(struct ofr_reach *reach, const struct ofr_slicing *slicing,
                    const struct ofr_datum *datum, int slice, int64_t flags) {
  OFR_START(reach->ranges);
  size_t sum = 0;
  if (slice != OFR_EVERY_SLICE)
    sum = add_slice(reach, slicing, datum, slice, flags);
  for (int each = 0; slice == OFR_EVERY_SLICE && each < slicing->count; each++)
    sum += add_slice(reach, slicing, datum, each, flags);
  reach->bytes = join_ranges(reach, 0);
  reach->repeated_bytes = sum - reach->bytes;
}

/* ---- Postponed data ---- */

/* Moves what the directive's clauses name of RANGE, in the DIRECTION of a map. */
static void move_part(const struct ofr_slicing *slicing, struct ofr_queue *queue,
                      const struct ofr_datum *datum, ptrdiff_t shift, struct ofr_range range,
                      int64_t direction) {
  struct ofr_mover mover = {queue, .site = slicing->site};
  struct ofr_mapping part = {range, .shift = shift};
  ofr_move_group_by(&mover, slicing->plan, &datum->group, direction,
                    direction == OFFRAMP_MAP_TO ? OFR_UPLOAD : OFR_DOWNLOAD, &part);
  ofr_flush(&mover);
}

static ptrdiff_t shift_in(const struct ofr_slicing *slicing, const struct ofr_slice *slice,
                          const struct ofr_datum *datum) {
  return slice->shifts ? slice->shifts[datum - slicing->data.at] : datum->shift;
}

static void move_slice(const struct ofr_slicing *slicing, const struct ofr_slice *slice,
                       int64_t direction) {
  for (size_t i = 0; i < slicing->data.count; i++) {
    const struct ofr_datum *datum = &slicing->data.at[i];
    if (!ofr_is_postponed(datum))
      continue;
    struct ofr_reach reach;
    ofr_find_reach(&reach, slicing, datum, slice->number,
                   direction == OFFRAMP_MAP_TO ? 0 : OFFRAMP_USE_WRITES);
    for (size_t r = 0; r < reach.ranges.count; r++)
      move_part(slicing, slice->queue, datum, shift_in(slicing, slice, datum), reach.ranges.at[r],
                direction);
    OFR_FINISH(reach.ranges);
  }
}

/* `copyout` names bytes that no slice wrote, too. */
static void copy_out_the_rest(const struct ofr_slicing *slicing, const struct ofr_datum *datum) {
  struct ofr_reach written;
  ofr_find_reach(&written, slicing, datum, OFR_EVERY_SLICE, OFFRAMP_USE_WRITES);
  *OFR_APPEND(written.ranges) = ofr_range_of(datum->host.end, 0);
  char *start = datum->host.start;
  for (size_t r = 0; r < written.ranges.count; start = written.ranges.at[r++].end) {
    struct ofr_range gap = {start, written.ranges.at[r].start};
    move_part(slicing, slicing->queue, datum, datum->shift, gap, OFFRAMP_MAP_TO);
    move_part(slicing, slicing->queue, datum, datum->shift, gap, OFFRAMP_MAP_FROM);
  }
  OFR_FINISH(written.ranges);
}

/* Bytes that `copy` names and that no slice wrote are right on the host already. */
static void finish_moving(const struct ofr_slicing *slicing, const struct ofr_datum *datum) {
  struct ofr_piece *const *pieces = slicing->plan->order.at;
  bool is_copied_out = false;
  for (size_t i = datum->group.first; i < datum->group.last; i++)
    is_copied_out |= (pieces[i]->flags & OFR_BOTH_WAYS) == OFFRAMP_MAP_FROM;
  if (is_copied_out)
    copy_out_the_rest(slicing, datum);
  for (size_t i = datum->group.first; i < datum->group.last; i++)
    pieces[i]->flags &= ~(int64_t)OFFRAMP_MAP_FROM;
  datum->mapping->postponed = false;
}

/* ---- Reductions: each slice starts from the identity, in memory of its own ---- */

static struct ofr_value *results_of(const struct ofr_slicing *slicing, int slice) {
  return slicing->results + (size_t)slice * slicing->reductions.count;
}

static void start_results(const struct ofr_slicing *slicing, struct ofr_slice *slice,
                          struct ofr_binding *bindings) {
  struct ofr_value *values = results_of(slicing, slice->number);
  size_t bytes = slicing->reductions.count * sizeof *values;
  slice->results = ofr_take_block(slice->queue, bytes, "a slice's reductions", slicing->site);
  for (size_t i = 0; i < slicing->reductions.count; i++) {
    const struct ofr_reduction *reduction = &slicing->reductions.at[i];
    struct ofr_binding *binding = &bindings[reduction->map];
    values[i] = reduction->identity;
    binding->host = ofr_range_of(binding->base, reduction->bytes);
    binding->shift = slice->results->address + i * sizeof *values - binding->base;
  }
  ofr_upload(slice->queue, slice->results->address, values, bytes, true, NULL, slicing->site);
}

/* In the order of the iterations, whichever slice ended first. */
static void combine_results(const struct ofr_slicing *slicing, size_t index) {
  const struct ofr_reduction *reduction = &slicing->reductions.at[index];
  const struct ofr_binding *binding = &slicing->run->bindings[reduction->map];
  char *device = binding->base + binding->shift;
  struct ofr_value total;
  ofr_fetch(slicing->queue, &total, device, reduction->bytes, slicing->site);
  for (int slice = 0; slice < slicing->count; slice++)
    reduction->combine(&total, &results_of(slicing, slice)[index]);
  ofr_upload(slicing->queue, device, &total, reduction->bytes, true, NULL, slicing->site);
}

/* ---- Running ---- */

void ofr_start_slices(struct ofr_slicing *slicing) {
  struct ofr_queue *queue = slicing->plan->mover.queue;
  offramp_settle();
  for (size_t i = 0; i < slicing->data.count; i++)
    if (ofr_is_postponed(&slicing->data.at[i]))
      ofr_follow_downloads(queue, slicing->data.at[i].host, slicing->site);
  ofr_wait(queue, slicing->site);
  slicing->results = ofr_resize(NULL, (size_t)slicing->count * slicing->reductions.count + 1,
                                sizeof *slicing->results);
}

void ofr_start_slice(const struct ofr_slicing *slicing, struct ofr_slice *slice) {
  move_slice(slicing, slice, OFFRAMP_MAP_TO);
  struct offramp_run run = *slicing->run;
  run.queue = slice->queue;
  run.device = slice->queue->device;
  run.slice =
      (const int64_t[]){boundary(slicing, slice->number), boundary(slicing, slice->number + 1)};
  run.bindings = ofr_duplicate(run.bindings, run.map_count * sizeof *run.bindings);
  for (size_t map = 0; map < run.map_count; map++) {
    const struct ofr_datum *datum = ofr_datum_of(slicing, map);
    if (datum)
      run.bindings[map].shift = shift_in(slicing, slice, datum);
  }
  if (slicing->reductions.count)
    start_results(slicing, slice, run.bindings);
  ofr_launch_slice(&run, slicing->directive_maps, slicing->record);
  free(run.bindings);
}

void ofr_end_slice(const struct ofr_slicing *slicing, struct ofr_slice *slice) {
  if (slice->results)
    ofr_download(slice->queue, results_of(slicing, slice->number), slice->results->address,
                 slicing->reductions.count * sizeof *slicing->results, NULL, slicing->site);
  move_slice(slicing, slice, OFFRAMP_MAP_FROM);
  ofr_wait(slice->queue, slicing->site);
  if (slice->results)
    ofr_free_block(slice->queue->device, slice->results, slicing->site);
}

void ofr_end_slices(struct ofr_slicing *slicing) {
  for (size_t i = 0; i < slicing->data.count; i++)
    if (ofr_is_postponed(&slicing->data.at[i]))
      finish_moving(slicing, &slicing->data.at[i]);
  for (size_t i = 0; i < slicing->reductions.count; i++)
    combine_results(slicing, i);
  ofr_wait(slicing->queue, slicing->site);
  free(slicing->results);
}
