/* A device's pool of pinned host memory, which grows on demand to a fixed limit.
   SPDX-License-Identifier: MIT */
#include "device/pinned.h"

#include "device/device.h"
#include <stdlib.h>

void ofr_pinned_init(struct ofr_pinned_pool *pool, const struct ofr_transport *transport,
                     void *device) {
  *pool = (struct ofr_pinned_pool){.transport = transport, .device = device};
  pthread_mutex_init(&pool->lock, NULL);
}

static struct ofr_chunk *remove_first(struct ofr_pinned_pool *pool) {
  struct ofr_chunk *chunk = pool->first;
  if (chunk)
    pool->first = chunk->next;
  return chunk;
}

void ofr_pinned_destroy(struct ofr_pinned_pool *pool) {
  for (struct ofr_chunk *chunk; (chunk = remove_first(pool));) {
    pool->transport->unpin(pool->device, chunk);
    free(chunk);
  }
  pthread_mutex_destroy(&pool->lock);
}

static void insert(struct ofr_pinned_pool *pool, struct ofr_chunk *chunk, bool at_end) {
  pthread_mutex_lock(&pool->lock);
  chunk->next = at_end ? NULL : pool->first;
  if (at_end && pool->first)
    pool->last->next = chunk;
  else
    pool->first = chunk;
  if (!chunk->next)
    pool->last = chunk;
  pthread_mutex_unlock(&pool->lock);
}

void ofr_pinned_return(struct ofr_pinned_pool *pool, struct ofr_chunk *chunk) {
  insert(pool, chunk, chunk->busy);
}

void ofr_pinned_return_warm(struct ofr_pinned_pool *pool, struct ofr_chunk *chunk) {
  pool->warm_returns++;
  insert(pool, chunk, true);
}

int ofr_pinned_return_after(struct ofr_pinned_pool *pool, struct ofr_chunk *chunk, void *queue) {
  int status = pool->transport->place(queue, &chunk->fence);
  chunk->busy = !status;
  ofr_pinned_return(pool, chunk);
  return status;
}

/* The caller has counted the new chunk already, so that pinning needs no lock. */
static struct ofr_chunk *grow(struct ofr_pinned_pool *pool) {
  struct ofr_chunk *chunk = ofr_allocate(sizeof *chunk);
  if (pool->transport->pin(pool->device, chunk))
    return chunk;
  free(chunk);
  return NULL; /* It stays counted: a system that refuses to pin is not asked for ever. */
}

static bool is_idle(struct ofr_pinned_pool *pool, struct ofr_chunk *chunk) {
  if (chunk->busy && pool->transport->passed(pool->device, chunk->fence))
    chunk->busy = false;
  return !chunk->busy;
}

/* Where DMA wants alignment a copy cannot do without a chunk, and the memory is not truly pinned,
   so there the limit gives way when others hold every chunk. */
static bool should_grow(struct ofr_pinned_pool *pool) {
  if (!pool->first)
    return pool->count < OFR_CHUNK_LIMIT || pool->wants_alignment;
  enum { RETURNS_THAT_REPAY_PINNING = 16 };
  if (pool->count >= OFR_CHUNK_LIMIT)
    return false;
  if (pool->warm_returns < RETURNS_THAT_REPAY_PINNING)
    return !is_idle(pool, pool->first);
  pool->warm_returns -= RETURNS_THAT_REPAY_PINNING;
  return true;
}

struct ofr_chunk *ofr_pinned_take(struct ofr_pinned_pool *pool) {
  pthread_mutex_lock(&pool->lock);
  bool grows = should_grow(pool);
  pool->count += grows;
  struct ofr_chunk *chunk = grows ? NULL : remove_first(pool);
  pthread_mutex_unlock(&pool->lock);

  if (!chunk)
    return grows ? grow(pool) : NULL;
  if (chunk->busy && pool->transport->await(pool->device, chunk->fence)) {
    ofr_pinned_return(pool, chunk);
    return NULL;
  }
  chunk->busy = false;
  return chunk;
}
