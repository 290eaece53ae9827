/* A device's memory, kept for reuse because vendors' allocators are slow and may synchronise.
   SPDX-License-Identifier: MIT */
#ifndef OFFRAMP_CORE_POOL_H
#define OFFRAMP_CORE_POOL_H

#include "core/support.h"
#include "core/tree.h"

struct ofr_device;

struct ofr_block {
  char *address; /* aligned to OFR_POOL_ALIGNMENT, or to its size if that is less */
  size_t bytes;
  struct ofr_slab *slab;
  /* The rest is for whoever holds the block. */
  struct ofr_block *next;
  uint64_t retired_at;
  size_t mappings; /* that lie in it */
  uint64_t users;  /* the queues on which some of those have left */
  bool from_malloc;
};

enum { OFR_SIZE_CLASSES = 512 };

struct ofr_pool {
  pthread_mutex_t lock; /* no other is taken while this is held */
  struct ofr_tree slabs;
  struct ofr_block *idle[OFR_SIZE_CLASSES];
  size_t idle_bytes, used_bytes, peak_used_bytes;
  /* A memory checker sees only the device's allocations, so under one each block is a whole
     allocation, of just the size asked for, and is never used again. */
  bool is_exact;
};

void ofr_pool_start(struct ofr_pool *pool);

/* The size of block that a request for BYTES gets while memory is plentiful. */
size_t ofr_pool_round(size_t bytes);
/* Null if the device has no room, even after the idle memory has gone back to it. */
struct ofr_block *ofr_pool_take(struct ofr_device *device, size_t bytes,
                                const struct offramp_site *site);
/* No queued work may use BLOCK. */
void ofr_pool_give(struct ofr_device *device, struct ofr_block *block);
/* The block that ADDRESS lies in, used or idle; or null. */
struct ofr_block *ofr_pool_find(struct ofr_device *device, const void *address);
/* What the program could still allocate. */
size_t ofr_pool_available(struct ofr_device *device);
/* Gives all memory back to the device, used or not. */
void ofr_pool_empty(struct ofr_device *device);

#endif
