/* The API's routines for device memory that the program manages itself.
   SPDX-License-Identifier: MIT */
#include "core/choice.h"
#include "report/message.h"
#include <stdlib.h>

void *acc_malloc(size_t bytes) {
  OFR_API_SITE(site);
  struct ofr_queue *queue = ofr_current(&site);
  struct ofr_block *block = bytes ? ofr_try_block(queue, bytes, &site) : NULL;
  if (!block)
    return NULL;
  block->from_malloc = true;
  OFR_MOMENT(OFR_EVENT_CREATE, &site, queue, .address = block->address, .bytes = bytes);
  ofr_poison(queue, block->address, bytes, &site);
  ofr_complete(queue, &site);
  ofr_select_device(queue->device, &site);
  return block->address;
}

/* As with CUDA, the owner need not be the current device, and queued work may finish first. */
void acc_free(void *address) {
  OFR_API_SITE(site);
  if (!address)
    return;
  for (struct ofr_device *device = NULL; (device = ofr_next_device(device));) {
    struct ofr_block *block = ofr_pool_find(device, address);
    if (block && block->from_malloc && block->address == address) {
      ofr_wait_for_device(device, &site);
      OFR_MOMENT(OFR_EVENT_DELETE, &site, .device = device, .address = address,
                 .bytes = block->bytes);
      ofr_free_block(device, block, &site);
      return;
    }
  }
  ofr_fail(acc_error_invalid_argument, &site,
           "%p is not from acc_malloc, or has been freed already", address);
}

size_t acc_bytesalloc(void) {
  OFR_API_SITE(site);
  struct ofr_pool *pool = &ofr_current(&site)->device->pool;
  pthread_mutex_lock(&pool->lock);
  size_t bytes = pool->used_bytes;
  pthread_mutex_unlock(&pool->lock);
  return bytes;
}

enum direction { TO_DEVICE, FROM_DEVICE, WITHIN_DEVICE };

static void copy(const struct offramp_site *site, enum direction direction, void *to, void *from,
                 size_t bytes, int async) {
  if (bytes == 0 || to == from)
    return;
  if (!to || !from)
    ofr_fail(acc_error_invalid_null_pointer, site, "the %s is null", to ? "source" : "destination");
  struct ofr_queue *queue = ofr_queue_for(ofr_current(site), async, site);
  OFR_SPAN(span, OFR_EVENT_UPDATE, site, .queue = queue);
  if (direction == TO_DEVICE)
    ofr_upload(queue, to, from, bytes, false, "the data", site);
  else if (direction == FROM_DEVICE)
    ofr_download(queue, to, from, bytes, "the data", site);
  else
    ofr_copy(queue, to, from, bytes, site);
  ofr_complete(queue, site);
}

#define DEFINE_COPY(name, direction)                                                               \
  void name##_async(void *to, void *from, size_t bytes, int async) {                               \
    OFR_API_SITE(site);                                                                            \
    copy(&site, direction, to, from, bytes, async);                                                \
  }                                                                                                \
  void name(void *to, void *from, size_t bytes) {                                                  \
    OFR_API_SITE(site);                                                                            \
    copy(&site, direction, to, from, bytes, acc_async_sync);                                       \
  }

DEFINE_COPY(acc_memcpy_to_device, TO_DEVICE)
DEFINE_COPY(acc_memcpy_from_device, FROM_DEVICE)
DEFINE_COPY(acc_memcpy_device, WITHIN_DEVICE)

/* One side of a copy between devices. */
struct side {
  struct ofr_queue *queue;
  char *address;
};

static struct side find_side(const struct offramp_site *site, void *host, size_t bytes, int number,
                             int async) {
  struct ofr_device *device = ofr_open_device(ofr_current_kind(), number, site);
  struct side side = {ofr_queue_for(ofr_own_queue(device), async, site), (char *)host};
  if (device->backend->shares_memory)
    return side;
  pthread_mutex_lock(&device->table.lock);
  struct ofr_survey survey = ofr_survey(&device->table, ofr_range_of(host, bytes));
  if (survey.presence != OFR_PRESENT || survey.scattered)
    ofr_fail(acc_error_not_present, site, "the %zu bytes at %p are not present on %s device %d",
             bytes, host, device->backend->name, number);
  ofr_follow_creator(side.queue, survey.first, site);
  side.address += survey.first->shift;
  pthread_mutex_unlock(&device->table.lock);
  return side;
}

/* It goes through the host, after the source's queue, and is over when this returns. */
static void copy_between(const struct offramp_site *site, void *to_host, void *from_host,
                         size_t bytes, int to_number, int from_number, int async) {
  if (bytes == 0)
    return;
  struct side from = find_side(site, from_host, bytes, from_number, async);
  struct side to = find_side(site, to_host, bytes, to_number, acc_async_sync);
  void *buffer = ofr_resize(NULL, bytes, 1);
  ofr_fetch(from.queue, buffer, from.address, bytes, site);
  ofr_upload(to.queue, to.address, buffer, bytes, false, "the data", site);
  ofr_complete(to.queue, site);
  free(buffer);
}

void acc_memcpy_d2d(void *to_host, void *from_host, size_t bytes, int to_number, int from_number) {
  OFR_API_SITE(site);
  copy_between(&site, to_host, from_host, bytes, to_number, from_number, acc_async_sync);
}

void acc_memcpy_d2d_async(void *to_host, void *from_host, size_t bytes, int to_number,
                          int from_number, int async) {
  OFR_API_SITE(site);
  copy_between(&site, to_host, from_host, bytes, to_number, from_number, async);
}
