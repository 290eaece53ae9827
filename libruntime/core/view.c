/* A driver's cache of device memory, for the serial code that it runs itself.
   SPDX-License-Identifier: MIT */
#include "core/run.h"
#include "offramp-serial-abi.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CHUNK_BYTES = 256 << 10 };
enum chunk_state { ABSENT, READABLE, WRITABLE, CHUNK_STATES };

/* Of one block of the pool.  Its chunks are fetched on first need. */
struct ofr_view {
  struct ofr_view *next;
  struct ofr_range device;
  char *bytes, *before;         /* BEFORE has the writable chunks as they came */
  size_t reached[CHUNK_STATES]; /* how many chunks have got at least that far */
  unsigned char states[];
};

static char *host_memory(const struct offramp_run *run, size_t bytes) {
  char *memory = ofr_try_pages(bytes);
  if (!memory)
    ofr_fatal(run->region->site, "out of host memory for a copy of %zu bytes of the device's",
              bytes);
  return memory;
}

static struct ofr_view **link_to(struct offramp_run *run, const void *address) {
  struct ofr_view **link = &run->views;
  while (*link && !ofr_holds((*link)->device, address))
    link = &(*link)->next;
  return link;
}

/* Null for the host's own memory. */
static struct ofr_view *view_at(struct offramp_run *run, const void *address) {
  struct ofr_view **link = link_to(run, address);
  const struct ofr_block *block = *link ? NULL : ofr_pool_find(run->queue->device, address);
  if (block) {
    size_t chunks = OFR_ROUND_UP(block->bytes, CHUNK_BYTES) / CHUNK_BYTES;
    *link = ofr_allocate(sizeof **link + chunks);
    **link = (struct ofr_view){.device = ofr_range_of(block->address, block->bytes),
                               .bytes = host_memory(run, block->bytes),
                               .reached = {[ABSENT] = chunks}};
  }
  return *link;
}

static size_t chunk_bytes(const struct ofr_view *view, size_t chunk) {
  return OFR_MIN(ofr_bytes(view->device) - chunk * CHUNK_BYTES, CHUNK_BYTES);
}

static void advance(struct offramp_run *run, struct ofr_view *view, size_t chunk,
                    enum chunk_state wanted) {
  size_t at = chunk * CHUNK_BYTES, bytes = chunk_bytes(view, chunk);
  if (view->states[chunk] == ABSENT) {
    ofr_fetch(run->queue, view->bytes + at, view->device.start + at, bytes, run->region->site);
    view->reached[++view->states[chunk]]++;
  }
  if (view->states[chunk] < wanted) {
    if (!view->before)
      view->before = host_memory(run, ofr_bytes(view->device));
    memcpy(view->before + at, view->bytes + at, bytes);
    view->reached[++view->states[chunk]]++;
  }
}

/* Returns the device's bytes around PART that are now in state WANTED. */
static struct ofr_range bring(struct offramp_run *run, struct ofr_view *view, struct ofr_range part,
                              enum chunk_state wanted) {
  char *start = view->device.start;
  size_t first = (size_t)(part.start - start) / CHUNK_BYTES, chunk = first;
  do
    advance(run, view, chunk++, wanted);
  while (chunk < view->reached[ABSENT] && start + chunk * CHUNK_BYTES < part.end);
  if (view->reached[wanted] == view->reached[ABSENT])
    return view->device;
  return (struct ofr_range){start + first * CHUNK_BYTES,
                            OFR_MIN(start + chunk * CHUNK_BYTES, view->device.end)};
}

void offramp_view(struct offramp_run *run, void *address, int64_t bytes, int64_t writes,
                  struct offramp_window *window) {
  struct ofr_view *view = view_at(run, address);
  if (!view) {
    int64_t page = getpagesize();
    *window = (struct offramp_window){(intptr_t)address / page * page,
                                      OFR_ROUND_UP((intptr_t)address + bytes, page), 0};
    return;
  }
  struct ofr_range ready =
      bring(run, view, ofr_range_of(address, (size_t)bytes), writes ? WRITABLE : READABLE);
  *window = (struct offramp_window){(intptr_t)ready.start, (intptr_t)ready.end,
                                    view->bytes - view->device.start};
}

void *offramp_view_rest(struct offramp_run *run, void *address) {
  struct ofr_view *view = view_at(run, address);
  if (!view)
    return address;
  bring(run, view, (struct ofr_range){address, view->device.end}, WRITABLE);
  return view->bytes + ((char *)address - view->device.start);
}

static void drop(struct ofr_view **link) {
  struct ofr_view *view = *link;
  *link = view->next;
  free(view->bytes);
  free(view->before);
  free(view);
}

void ofr_forget_view(struct offramp_run *run, const void *address) {
  struct ofr_view **link = link_to(run, address);
  if (*link)
    drop(link);
}

void ofr_write_views_back(struct offramp_run *run) {
  const struct offramp_site *site = run->region->site;
  bool has_uploads = false;
  for (const struct ofr_view *view = run->views; view; view = view->next)
    for (size_t chunk = 0; view->before && chunk < view->reached[ABSENT]; chunk++) {
      size_t at = chunk * CHUNK_BYTES;
      if (view->states[chunk] == WRITABLE)
        has_uploads |= ofr_upload_changes(run->queue, view->device.start + at, view->bytes + at,
                                          view->before + at, chunk_bytes(view, chunk), NULL, site);
    }
  if (has_uploads)
    ofr_wait(run->queue, site);
  while (run->views)
    drop(&run->views);
}
