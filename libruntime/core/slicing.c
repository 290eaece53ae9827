/* Hearing from a region how it can be cut into slices, and choosing whether to cut it.
   SPDX-License-Identifier: MIT */
#include "core/slicing.h"
#include "core/meter.h"
#include <stdlib.h>
#include <string.h>

/* ---- The region's data ---- */

static void add_mapping(struct ofr_slicing *slicing, struct ofr_mapping *mapping) {
  for (size_t i = 0; i < slicing->data.count; i++)
    if (slicing->data.at[i].mapping == mapping)
      return;
  *OFR_APPEND(slicing->data) =
      (struct ofr_datum){mapping->host, mapping->shift, .mapping = mapping};
}

static void list_data(struct ofr_slicing *slicing) {
  const struct ofr_plan *plan = slicing->plan;
  for (size_t i = 0; i < plan->holds.count; i++)
    add_mapping(slicing, plan->holds.at[i]);
  for (struct ofr_group group = {0}; ofr_next_group(plan, &group);)
    for (size_t i = 0; i < slicing->data.count; i++)
      if (slicing->data.at[i].host.start == group.host.start)
        slicing->data.at[i].group = group;
  for (size_t i = 0; i < plan->overlays.count; i++) {
    const struct ofr_overlay *overlay = &plan->overlays.at[i];
    slicing->is_impossible |= !overlay->is_private;
    *OFR_APPEND(slicing->data) = (struct ofr_datum){overlay->host, .shift = overlay->shift};
  }
}

struct ofr_datum *ofr_datum_of(const struct ofr_slicing *slicing, size_t map) {
  const struct ofr_binding *binding = &slicing->run->bindings[map];
  for (size_t i = 0; i < slicing->data.count; i++) {
    struct ofr_datum *datum = &slicing->data.at[i];
    if (datum->shift == binding->shift && ofr_overlap(datum->host, binding->host))
      return datum;
  }
  return NULL;
}

void ofr_upload_whole(struct ofr_slicing *slicing, struct ofr_datum *datum) {
  if (!ofr_is_postponed(datum))
    return;
  struct ofr_plan *plan = slicing->plan;
  datum->mapping->postponed = false;
  ofr_move_group(plan, &datum->group, OFFRAMP_MAP_TO, OFR_FIRST_UPLOAD, datum->mapping);
  ofr_flush(&plan->mover);
  datum->mapping->created_at = ofr_stamp(plan->mover.queue->device);
}

/* ---- What `slices` calls ---- */

/* A null or empty pointer cannot be followed.  Any other without a datum is a device address. */
static struct ofr_datum *datum_to_use(struct ofr_slicing *slicing, size_t map) {
  const struct ofr_binding *binding = &slicing->run->bindings[map];
  struct ofr_datum *datum = ofr_datum_of(slicing, map);
  if (!datum && binding->base)
    slicing->is_impossible |= ofr_bytes(binding->host) > 0 ||
                              ofr_is_device_address(slicing->queue->device, binding->base);
  return datum;
}

void offramp_slice_use(struct offramp_run *run, int64_t map, int64_t flags, int64_t low,
                       int64_t low_step, int64_t high, int64_t high_step) {
  if (run->meter)
    return ofr_meter_use(run, map, flags, low, low_step, high, high_step);
  struct ofr_slicing *slicing = run->slicing;
  struct ofr_datum *datum = datum_to_use(slicing, (size_t)map);
  if (!datum)
    return;
  datum->used = true;
  datum->written |= flags & OFFRAMP_USE_WRITES;
  *OFR_APPEND(slicing->uses) =
      (struct ofr_footprint){datum, run->bindings[map].base, flags, low, low_step, high, high_step};
}

void offramp_slice_reduction(struct offramp_run *run, int64_t map, const void *identity,
                             int64_t bytes, offramp_combiner *combine) {
  if (run->meter)
    return;
  struct ofr_slicing *slicing = run->slicing;
  struct ofr_datum *datum = ofr_datum_of(slicing, (size_t)map);
  if (!datum || datum->used || datum->reduced ||
      !ofr_covers(datum->host, ofr_range_of(run->bindings[map].base, (size_t)bytes))) {
    slicing->is_impossible = true;
    return;
  }
  datum->reduced = true;
  struct ofr_reduction *reduction = OFR_APPEND(slicing->reductions);
  *reduction = (struct ofr_reduction){(size_t)map, (size_t)bytes, .combine = combine};
  memcpy(reduction->identity.bytes, identity, (size_t)bytes);
}

void offramp_slice_loop(struct offramp_run *run, int64_t first, int64_t end, int64_t width,
                        int64_t operations, int64_t rounds) {
  if (run->meter)
    return ofr_meter_loop(run, first, end, operations);
  struct ofr_slicing *slicing = run->slicing;
  slicing->first = first;
  slicing->is_impossible |= __builtin_sub_overflow(end, first, &slicing->trips);
  slicing->width = width;
  slicing->operations = operations;
  slicing->rounds = rounds;
}

void offramp_slice_read(struct offramp_run *run, void *value, const void *device, int64_t bytes) {
  if (run->meter)
    return ofr_meter_read(run, value, device, bytes);
  struct ofr_slicing *slicing = run->slicing;
  for (size_t i = 0; i < slicing->data.count; i++) {
    struct ofr_datum *datum = &slicing->data.at[i];
    if (ofr_holds(datum->host, (const char *)device - datum->shift))
      ofr_upload_whole(slicing, datum);
  }
  ofr_fetch(run->queue, value, device, (size_t)bytes, slicing->site);
}

/* ---- Choosing ---- */

/* A later slice would find there what an earlier one has written. */
static bool overwrites_early_reads(const struct ofr_slicing *slicing,
                                   const struct ofr_datum *datum) {
  struct ofr_reach early, written;
  ofr_find_reach(&early, slicing, datum, 0, OFFRAMP_USE_EARLY);
  ofr_find_reach(&written, slicing, datum, 0, OFFRAMP_USE_WRITES);
  bool overwrites = false;
  for (size_t e = 0; e < early.ranges.count; e++)
    for (size_t w = 0; w < written.ranges.count; w++)
      overwrites |= ofr_overlap(early.ranges.at[e], written.ranges.at[w]);
  OFR_FINISH(early.ranges);
  OFR_FINISH(written.ranges);
  return overwrites;
}

/* Sections of one array, and rows that touch, can be mappings that one pointer reaches together. */
static bool has_neighbours(const struct ofr_slicing *slicing, const struct ofr_datum *datum) {
  const struct ofr_block *block = datum->mapping ? datum->mapping->block : NULL;
  struct ofr_range around = block ? ofr_range_of(block->address - datum->shift, block->bytes)
                                  : (struct ofr_range){datum->host.start - 1, datum->host.end + 1};
  OFR_EACH_MAPPING (other, slicing->plan->table, around) {
    if (other != datum->mapping && other->shift == datum->shift)
      return true;
  }
  return false;
}

static bool can_cut(struct ofr_slicing *slicing, struct offramp_run *run, char *record) {
  if (slicing->is_impossible || slicing->plan->stray ||
      !run->region->drivers[run->device->facts.target])
    return false;
  ofr_translate_record(run, slicing->directive_maps, record);
  run->slicing = slicing;
  run->region->slices(run, record);
  run->slicing = NULL;
  if (slicing->is_impossible || slicing->trips < 2)
    return false;
  for (const struct ofr_footprint *use = slicing->uses.at;
       use < slicing->uses.at + slicing->uses.count; use++)
    if (!ofr_stays_inside(slicing, use) && has_neighbours(slicing, use->datum))
      return false;
  for (size_t i = 0; i < slicing->data.count; i++) {
    struct ofr_datum *datum = &slicing->data.at[i];
    if (overwrites_early_reads(slicing, datum))
      return false;
    if (datum->reduced || (datum->mapping && datum->mapping->attachments))
      ofr_upload_whole(slicing, datum);
  }
  return true;
}

static bool postpones_any(const struct ofr_plan *plan) {
  for (size_t i = 0; i < plan->holds.count; i++)
    if (plan->holds.at[i]->postponed)
      return true;
  return false;
}

bool ofr_run_in_slices(struct offramp_run *run, struct ofr_plan *plan, bool splits,
                       size_t directive_maps, char *record) {
  if (!splits && !postpones_any(plan))
    return false;
  struct ofr_slicing slicing = {
      run,    plan,      plan->mover.site, ofr_own_queue(run->queue->device), directive_maps,
      record, .count = 1};
  OFR_START(slicing.data);
  OFR_START(slicing.uses);
  OFR_START(slicing.reductions);
  list_data(&slicing);
  bool is_cut = can_cut(&slicing, run, record) &&
                ((splits && ofr_run_split(&slicing)) || ofr_run_pipelined(&slicing));
  for (size_t i = 0; i < slicing.data.count; i++)
    ofr_upload_whole(&slicing, &slicing.data.at[i]);
  OFR_FINISH(slicing.data);
  OFR_FINISH(slicing.uses);
  OFR_FINISH(slicing.reductions);
  return is_cut;
}
