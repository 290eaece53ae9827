/* Device memory in queue order: a freed block waits for the work that may still use it.
   SPDX-License-Identifier: MIT */
#include "core/linger.h"
#include "report/dump.h"
#include "report/message.h"
#include <stdlib.h>

enum { RETIRED_BLOCKS_TRIED = 64 };

void ofr_free_block(struct ofr_device *device, struct ofr_block *block,
                    const struct offramp_site *site) {
  OFR_MOMENT(OFR_EVENT_FREE, site, .device = device, .address = block->address,
             .bytes = block->bytes);
  ofr_pool_give(device, block);
}

void ofr_retire_block(struct ofr_queue *queue, struct ofr_block *block,
                      const struct offramp_site *site) {
  OFR_MOMENT(OFR_EVENT_FREE, site, queue, .address = block->address, .bytes = block->bytes);
  if (!ofr_is_async(queue) && !queue->unawaited) {
    ofr_pool_give(queue->device, block);
    return;
  }
  if (block->bytes > OFR_LINGERING_BYTES)
    ofr_stop_lingering();
  pthread_mutex_lock(&queue->guard);
  block->retired_at = ofr_stamp(queue->device);
  block->next = queue->retired;
  queue->retired = block;
  pthread_mutex_unlock(&queue->guard);
}

void ofr_release_block(struct ofr_queue *queue, struct ofr_block *block,
                       const struct offramp_site *site) {
  if (--block->mappings > 0) {
    block->users |= queue->bit;
    return;
  }
  for (struct ofr_queue *other = queue->device->queues.newest; other && block->users;
       other = other->next)
    if (block->users & other->bit)
      ofr_join(queue, other, NULL);
  block->users = 0;
  ofr_retire_block(queue, block, site);
}

void ofr_note_idle(struct ofr_queue *queue, uint64_t stamp) {
  pthread_mutex_lock(&queue->guard);
  if (queue->idle_at < stamp)
    atomic_store_explicit(&queue->idle_at, stamp, memory_order_release);
  if (queue->download_count && queue->last_download_at <= stamp)
    queue->download_count = 0;
  struct ofr_block **link = &queue->retired;
  while (*link && (*link)->retired_at > stamp)
    link = &(*link)->next;
  while (*link) {
    struct ofr_block *block = *link;
    *link = block->next;
    ofr_pool_give(queue->device, block);
  }
  pthread_mutex_unlock(&queue->guard);
}

/* The queue that retired a block may use it again at once. */
static struct ofr_block *take_retired(struct ofr_queue *queue, size_t bytes) {
  size_t rounded = queue->device->pool.is_exact ? bytes : ofr_pool_round(bytes);
  struct ofr_block *block = NULL;
  pthread_mutex_lock(&queue->guard);
  struct ofr_block **link = &queue->retired;
  for (int i = 0; *link && !block && i < RETIRED_BLOCKS_TRIED; i++)
    if ((*link)->bytes >= bytes && (*link)->bytes <= rounded) {
      block = *link;
      *link = block->next;
    } else {
      link = &(*link)->next;
    }
  pthread_mutex_unlock(&queue->guard);
  return block;
}

static void give_back(struct ofr_queue *queue, struct ofr_block **block) {
  if (*block)
    ofr_free_block(queue->device, *block, &ofr_runtime_site);
  *block = NULL;
}

void ofr_free_driver_memory(struct ofr_queue *queue) {
  for (size_t slot = 0; slot < queue->scratch_slots; slot++)
    give_back(queue, &queue->scratch[slot]);
  give_back(queue, &queue->ticket);
  give_back(queue, &queue->context);
}

/* A driver must not wait for another queue, which may be waiting for the driver's own. */
static void reclaim(struct ofr_queue *queue, const struct ofr_queue *driving,
                    const struct offramp_site *site) {
  if (!driving || queue == driving)
    ofr_wait(queue, site);
  if (queue == driving || pthread_mutex_trylock(&queue->work) != 0)
    return;
  if (ofr_test(queue, site))
    ofr_free_driver_memory(queue);
  pthread_mutex_unlock(&queue->work);
}

static struct ofr_block *find_block(struct ofr_queue *queue, size_t bytes,
                                    const struct offramp_site *site) {
  struct ofr_device *device = queue->device;
  /* A driver may run behind the host, so that a retired block is still to be used after it. */
  const struct ofr_queue *driving = ofr_self.run ? queue : NULL;
  bool runs_behind = ofr_is_async(queue) || queue == ofr_self.lingering;
  struct ofr_block *block = runs_behind && !driving ? take_retired(queue, bytes) : NULL;
  if (!block)
    block = ofr_pool_take(device, bytes, site);
  if (block)
    return block;
  for (struct ofr_queue *other = device->queues.newest; other; other = other->next)
    if (other == queue || !device->backend->shares_memory)
      reclaim(other, driving, site);
  return ofr_pool_take(device, bytes, site);
}

struct ofr_block *ofr_try_block(struct ofr_queue *queue, size_t bytes,
                                const struct offramp_site *site) {
  struct ofr_block *block = find_block(queue, bytes, site);
  if (block)
    OFR_MOMENT(OFR_EVENT_ALLOCATE, site, queue, .address = block->address, .bytes = block->bytes);
  return block;
}

struct ofr_block *ofr_take_block(struct ofr_queue *queue, size_t bytes, const char *name,
                                 const struct offramp_site *site) {
  struct ofr_device *device = queue->device;
  struct ofr_block *block = ofr_try_block(queue, bytes, site);
  /* A driver runs with the table unlocked. */
  if (!block && !ofr_self.run)
    ofr_dump_table_for_error(device);
  if (!block)
    ofr_fail(acc_error_out_of_memory, site,
             "out of memory on %s device %d: %s needs %zu bytes, and %zu are free",
             device->backend->name, device->number, name, bytes, ofr_pool_available(device));
  return block;
}
