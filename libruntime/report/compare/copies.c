/* The replay's copies of the device's memory, each fetched when it is first touched.
   SPDX-License-Identifier: MIT */
#include "report/compare/compare.h"
#include <stdlib.h>
#include <string.h>

/* The host's memory is only known to exist a page at a time. */
enum { PAGE_SHIFT = 12, DEVICE_COPY_BYTES = 64 << 10, WIDEST_CELL_SHIFT = 3 };

static struct ofr_range aligned_around(const char *address, size_t bytes) {
  return ofr_range_of(address - (uintptr_t)address % bytes, bytes);
}

/* The device's data around ADDRESS; empty if there is none. */
static struct ofr_range data_around(const struct ofr_replay *replay, const char *address,
                                    const struct ofr_history *history) {
  if (history)
    return history->range;
  for (size_t i = 0; replay->plan && i < replay->plan->overlays.count; i++) {
    const struct ofr_overlay *overlay = &replay->plan->overlays.at[i];
    struct ofr_range range = ofr_shifted(overlay->host, overlay->shift);
    if (ofr_holds(range, address))
      return range;
  }
  return (struct ofr_range){NULL, NULL};
}

static bool read_memory(const struct ofr_replay *replay, const struct ofr_copy *copy, char *to) {
  if (!copy->is_on_device)
    return ofr_read_carefully(to, copy->range.start, ofr_bytes(copy->range));
  ofr_fetch(ofr_own_queue(replay->device), to, copy->range.start, ofr_bytes(copy->range),
            replay->run->region->site);
  return true;
}

static unsigned char mark_of(enum ofr_state state, char blank, char device, char seen, char host) {
  if (state == OFR_UNWRITTEN)
    return device == blank ? OFR_MARK_UNWRITTEN : OFR_MARK_FOREIGN;
  if (state == OFR_UNKNOWN || (state == OFR_MIRRORED && device != seen))
    return OFR_MARK_FOREIGN;
  return (host != seen && host != device ? OFR_MARK_STALE : 0) |
         (state == OFR_COMPUTED ? OFR_MARK_RESULT : 0);
}

/* A program may have freed the host's copy. */
static void mark_from_history(struct ofr_copy *copy) {
  const struct ofr_history *history = copy->history;
  size_t bytes = ofr_bytes(copy->range);
  ptrdiff_t offset = copy->range.start - history->range.start;
  const char *seen = history->seen ? history->seen + offset : copy->bytes;
  char *host = ofr_resize(NULL, bytes, 1);
  if (!history->host || !ofr_read_carefully(host, history->host + offset, bytes))
    memcpy(host, seen, bytes);
  const unsigned char *states = history->states + offset;
  bool is_uniform = states[0] != OFR_UNWRITTEN && !memcmp(states, states + 1, bytes - 1) &&
                    !memcmp(host, seen, bytes) &&
                    (states[0] != OFR_MIRRORED || !memcmp(copy->bytes, seen, bytes));
  for (size_t i = 0; i < (is_uniform ? 1 : bytes); i++)
    copy->marks[i] = mark_of(states[i], history->blank, copy->bytes[i], seen[i], host[i]);
  if (is_uniform)
    memset(copy->marks, copy->marks[0], bytes);
  free(host);
}

static void free_copy(struct ofr_copy *copy) {
  free(copy->bytes);
  free(copy->results);
  free(copy->marks);
  free(copy->writes);
  free(copy->reads);
  free(copy);
}

static struct ofr_copy *new_copy(struct ofr_replay *replay, char *address) {
  struct ofr_copy *copy = ofr_allocate(sizeof *copy);
  copy->range = aligned_around(address, 1 << PAGE_SHIFT);
  copy->is_on_device =
      !replay->device->backend->shares_memory && ofr_is_device_address(replay->device, address);
  if (copy->is_on_device) {
    copy->history = ofr_history_at(replay->device, address);
    copy->range = ofr_common(aligned_around(address, DEVICE_COPY_BYTES),
                             data_around(replay, address, copy->history));
  }
  size_t bytes = ofr_bytes(copy->range);
  copy->bytes = ofr_resize(NULL, bytes, 1);
  if (bytes == 0 || !read_memory(replay, copy, copy->bytes)) {
    free_copy(copy);
    return NULL;
  }
  copy->marks = ofr_allocate(bytes);
  copy->cell_shift = WIDEST_CELL_SHIFT;
  if (copy->history)
    mark_from_history(copy);
  ofr_tree_put(&replay->copies, copy->range.end, copy);
  return copy;
}

struct ofr_copy *ofr_copy_at(struct ofr_replay *replay, char *address) {
  uintptr_t page = (uintptr_t)address >> PAGE_SHIFT;
  struct ofr_copy **cached =
      &replay->cached_copies[(page ^ page >> 8 ^ page >> 16) % OFR_CACHED_COPIES];
  if (*cached && ofr_holds((*cached)->range, address))
    return *cached;
  struct ofr_copy *copy = ofr_tree_above(&replay->copies, address);
  return *cached = copy && ofr_holds(copy->range, address) ? copy : new_copy(replay, address);
}

void ofr_fetch_results(struct ofr_replay *replay) {
  OFR_EACH_COPY (copy, replay) {
    if (!copy->writes)
      continue;
    copy->results = ofr_resize(NULL, ofr_bytes(copy->range), 1);
    read_memory(replay, copy, copy->results);
  }
}

void ofr_free_copies(struct ofr_replay *replay) {
  for (struct ofr_copy *copy = ofr_tree_above(&replay->copies, NULL), *next; copy; copy = next) {
    next = ofr_tree_above(&replay->copies, copy->range.end);
    free_copy(copy);
  }
  ofr_tree_clear(&replay->copies);
}
