/* OFFRAMP_SPLIT: sharing a region between all the devices of one type.
   SPDX-License-Identifier: MIT

   Data is present on the current device alone.  The others get memory for the length of the region,
   are sent what their slices touch, and give back what those wrote.  Nothing comes back until every
   slice has its input. */
#include "core/slicing.h"
#include <stdlib.h>

enum { KEPT_ALIGNMENT = 256, RELAYED_BYTES = 32 << 20 };

bool ofr_prepare_split(const struct ofr_device *device, const struct offramp_site *site) {
  int count = ofr_is_split_wanted() ? ofr_census(device->kind)->count : 0;
  for (int number = 0; number < count; number++)
    if (!ofr_find_device(device->kind, number))
      ofr_open_device(device->kind, number, site);
  return count > 1;
}

/* ---- The devices that take part ---- */

struct partner {
  struct ofr_slice slice;
  struct ofr_block **blocks; /* for each datum; null on the current device */
};

static void dismiss(const struct ofr_slicing *slicing, struct partner *partner) {
  for (size_t i = 0; partner->blocks && i < slicing->data.count; i++)
    if (partner->blocks[i])
      ofr_free_block(partner->slice.queue->device, partner->blocks[i], slicing->site);
  free((void *)partner->blocks);
  free((void *)partner->slice.shifts);
}

/* False if DEVICE cannot run the region, or has no room for its data. */
static bool enlist(const struct ofr_slicing *slicing, struct partner *partner,
                   struct ofr_device *device, int number) {
  const struct offramp_region *region = slicing->run->region;
  if (!device || !region->drivers[device->facts.target] || ofr_refusal(region, device))
    return false;
  size_t count = slicing->data.count;
  ptrdiff_t *shifts = ofr_allocate((count + 1) * sizeof *shifts);
  *partner = (struct partner){{number, ofr_own_queue(device), .shifts = shifts},
                              ofr_allocate((count + 1) * sizeof(struct ofr_block *))};
  for (size_t i = 0; i < count; i++) {
    const struct ofr_datum *datum = &slicing->data.at[i];
    if (!datum->used)
      continue;
    size_t offset = (uintptr_t)(datum->host.start + datum->shift) % KEPT_ALIGNMENT;
    size_t bytes = OFR_MAX(offset + ofr_bytes(datum->host), KEPT_ALIGNMENT);
    struct ofr_block *block = ofr_try_block(partner->slice.queue, bytes, slicing->site);
    partner->blocks[i] = block;
    if (!block) {
      dismiss(slicing, partner);
      return false;
    }
    shifts[i] = block->address + offset - datum->host.start;
    ofr_poison(partner->slice.queue, block->address, bytes, slicing->site);
  }
  return true;
}

/* The current device comes first. */
static void enlist_all(struct ofr_slicing *slicing, struct partner *partners) {
  const struct ofr_device *current = slicing->queue->device;
  partners[0] = (struct partner){.slice = {0, .queue = slicing->queue}};
  int count = 1;
  for (int number = 0; number < ofr_census(current->kind)->count && count < slicing->trips;
       number++)
    if (number != current->number)
      count += enlist(slicing, &partners[count], ofr_find_device(current->kind, number), count);
  slicing->count = count;
}

/* A slice gives back whole ranges, so no other slice may write in between. */
static bool writes_are_apart(const struct ofr_slicing *slicing) {
  size_t repeated = 0;
  for (size_t i = 0; i < slicing->data.count; i++) {
    struct ofr_reach reach;
    ofr_find_reach(&reach, slicing, &slicing->data.at[i], OFR_EVERY_SLICE, OFFRAMP_USE_WRITES);
    OFR_FINISH(reach.ranges);
    repeated += reach.repeated_bytes;
  }
  return repeated == 0;
}

/* ---- Data whose true copy is on the current device ---- */

struct place {
  struct ofr_queue *queue;
  ptrdiff_t shift;
};

static void relay(struct place to, struct place from, struct ofr_range host, const char *name,
                  const struct offramp_site *site) {
  char *buffer = ofr_resize(NULL, OFR_MIN(ofr_bytes(host), RELAYED_BYTES), 1);
  for (size_t at = 0; at < ofr_bytes(host); at += RELAYED_BYTES) {
    size_t bytes = OFR_MIN(ofr_bytes(host) - at, RELAYED_BYTES);
    ofr_download(from.queue, buffer, host.start + at + from.shift, bytes, name, site);
    ofr_wait(from.queue, site);
    ofr_upload(to.queue, host.start + at + to.shift, buffer, bytes, true, name, site);
  }
  free(buffer);
}

static void exchange(const struct ofr_slicing *slicing, const struct ofr_slice *slice, bool back) {
  for (size_t i = 0; slice->shifts && i < slicing->data.count; i++) {
    const struct ofr_datum *datum = &slicing->data.at[i];
    if (ofr_is_postponed(datum))
      continue;
    struct place here = {slicing->queue, datum->shift}, there = {slice->queue, slice->shifts[i]};
    struct ofr_reach reach;
    ofr_find_reach(&reach, slicing, datum, slice->number, back ? OFFRAMP_USE_WRITES : 0);
    for (size_t r = 0; r < reach.ranges.count; r++)
      relay(back ? here : there, back ? there : here, reach.ranges.at[r],
            datum->mapping ? datum->mapping->name : NULL, slicing->site);
    OFR_FINISH(reach.ranges);
  }
}

/* The current device starts last, since the others take their present data from it. */
static void run_slices(struct ofr_slicing *slicing, struct partner *partners) {
  ofr_start_slices(slicing);
  for (int i = slicing->count; i-- > 0;) {
    exchange(slicing, &partners[i].slice, false);
    ofr_start_slice(slicing, &partners[i].slice);
  }
  for (int i = 0; i < slicing->count; i++)
    ofr_wait(partners[i].slice.queue, slicing->site);
  for (int i = 0; i < slicing->count; i++) {
    ofr_end_slice(slicing, &partners[i].slice);
    exchange(slicing, &partners[i].slice, true);
  }
  ofr_end_slices(slicing);
}

bool ofr_run_split(struct ofr_slicing *slicing) {
  struct partner partners[OFR_DEVICES_OF_A_KIND];
  enlist_all(slicing, partners);
  bool splits = slicing->count > 1 && writes_are_apart(slicing);
  if (splits)
    run_slices(slicing, partners);
  for (int i = 0; i < slicing->count; i++)
    dismiss(slicing, &partners[i]);
  return splits;
}
