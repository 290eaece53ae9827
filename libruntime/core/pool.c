/* A device's memory, kept for reuse because vendors' allocators are slow and may synchronise.
   SPDX-License-Identifier: MIT */
#include "core/devices.h"
#include <stdlib.h>
#include <string.h>

enum {
  SMALLEST_BLOCK = 64,
  STEP_BITS = 3, /* eight sizes for each doubling, so a block wastes an eighth at most */
  SLAB_BYTES = 1 << 20,
  SLAB_BLOCKS = 1024,
  IDLE_ALLOWANCE = 256 << 20,
};
#define LARGEST_BLOCK ((size_t)1 << 60)

/* One allocation from the device, cut into blocks of one size. */
struct ofr_slab {
  struct ofr_range range;
  size_t block_bytes, used_blocks;
  struct ofr_block blocks[];
};

/* Null unless the program has AddressSanitizer. */
__attribute__((weak)) void start_asan(void) __asm__("__asan_init");

void ofr_pool_start(struct ofr_pool *pool) {
  pthread_mutex_init(&pool->lock, NULL);
  /* compute-sanitizer sets that for the program that it runs. */
  pool->is_exact = start_asan || getenv("NV_SANITIZER_INJECTION_PORT_BASE");
}

static int top_bit(size_t value) {
  return 63 - __builtin_clzl(value);
}

size_t ofr_pool_round(size_t bytes) {
  if (bytes <= SMALLEST_BLOCK)
    return SMALLEST_BLOCK;
  if (bytes > LARGEST_BLOCK)
    return bytes;
  size_t power_below = (size_t)1 << top_bit(bytes - 1);
  size_t step = OFR_MAX(power_below >> STEP_BITS, OFR_MIN(power_below, OFR_POOL_ALIGNMENT));
  return OFR_ROUND_UP(bytes, step);
}

/* A block that was cut to fit is filed with the next size down. */
static struct ofr_block **idle_list(struct ofr_pool *pool, size_t block_bytes) {
  if (pool->is_exact)
    return pool->idle;
  int shift = top_bit(block_bytes) - STEP_BITS;
  return &pool->idle[((size_t)shift << STEP_BITS) + (block_bytes >> shift)];
}

static void make_idle(struct ofr_pool *pool, struct ofr_block *block) {
  struct ofr_block **list = idle_list(pool, block->bytes);
  *block = (struct ofr_block){block->address, block->bytes, block->slab, .next = *list};
  *list = block;
  pool->idle_bytes += block->bytes;
}

static void release_slab(struct ofr_device *device, struct ofr_slab *slab) {
  ofr_tree_remove(&device->pool.slabs, slab->range.end);
  device->backend->release(device->handle, slab->range.start);
  free(slab);
}

static void trim(struct ofr_device *device) {
  struct ofr_pool *pool = &device->pool;
  for (size_t i = 0; i < OFR_SIZE_CLASSES; i++)
    for (struct ofr_block **link = &pool->idle[i]; *link;)
      if ((*link)->slab->used_blocks == 0)
        *link = (*link)->next;
      else
        link = &(*link)->next;

  const void *after = NULL;
  for (struct ofr_slab *slab; (slab = ofr_tree_above(&pool->slabs, after));) {
    after = slab->range.end;
    if (slab->used_blocks == 0) {
      pool->idle_bytes -= ofr_bytes(slab->range);
      release_slab(device, slab);
    }
  }
}

/* Returns the list that the new blocks head, or null if there is no room. */
static struct ofr_block **add_slab(struct ofr_device *device, size_t block_bytes, size_t count,
                                   const struct offramp_site *site) {
  void *address = NULL;
  ofr_check(device, site, device->backend->allocate(device->handle, block_bytes * count, &address));
  if (!address)
    return NULL;

  struct ofr_slab *slab = ofr_allocate(sizeof *slab + count * sizeof *slab->blocks);
  slab->range = ofr_range_of(address, block_bytes * count);
  slab->block_bytes = block_bytes;
  ofr_tree_put(&device->pool.slabs, slab->range.end, slab);
  for (size_t i = count; i-- > 0;) {
    slab->blocks[i] =
        (struct ofr_block){slab->range.start + i * block_bytes, block_bytes, .slab = slab};
    make_idle(&device->pool, &slab->blocks[i]);
  }
  return idle_list(&device->pool, block_bytes);
}

static struct ofr_block **list_with_room(struct ofr_device *device, size_t bytes,
                                         const struct offramp_site *site) {
  struct ofr_pool *pool = &device->pool;
  if (pool->is_exact)
    return add_slab(device, bytes + !bytes, 1, site);
  size_t rounded = ofr_pool_round(bytes);
  struct ofr_block **list = idle_list(pool, rounded);
  if (*list)
    return list;

  /* Other libraries and processes share the device, so sizes that are out of use do not pile up. */
  if (rounded >= SLAB_BYTES && pool->idle_bytes > OFR_MAX(pool->peak_used_bytes, IDLE_ALLOWANCE))
    trim(device);
  size_t count = OFR_MAX(OFR_MIN(SLAB_BYTES / rounded, SLAB_BLOCKS), 1);
  list = add_slab(device, rounded, count, site);
  if (list)
    return list;
  trim(device);
  return add_slab(device, OFR_MIN(rounded, OFR_ROUND_UP(bytes + !bytes, OFR_POOL_ALIGNMENT)), 1,
                  site);
}

struct ofr_block *ofr_pool_take(struct ofr_device *device, size_t bytes,
                                const struct offramp_site *site) {
  if (bytes > LARGEST_BLOCK)
    return NULL;
  struct ofr_pool *pool = &device->pool;
  pthread_mutex_lock(&pool->lock);
  struct ofr_block **list = list_with_room(device, bytes, site);
  struct ofr_block *block = list ? *list : NULL;
  if (block) {
    *list = block->next;
    block->slab->used_blocks++;
    pool->idle_bytes -= block->bytes;
    pool->used_bytes += block->bytes;
    pool->peak_used_bytes = OFR_MAX(pool->peak_used_bytes, pool->used_bytes);
  }
  pthread_mutex_unlock(&pool->lock);
  return block;
}

void ofr_pool_give(struct ofr_device *device, struct ofr_block *block) {
  struct ofr_pool *pool = &device->pool;
  pthread_mutex_lock(&pool->lock);
  block->slab->used_blocks--;
  pool->used_bytes -= block->bytes;
  if (pool->is_exact)
    release_slab(device, block->slab);
  else
    make_idle(pool, block);
  pthread_mutex_unlock(&pool->lock);
}

struct ofr_block *ofr_pool_find(struct ofr_device *device, const void *address) {
  pthread_mutex_lock(&device->pool.lock);
  struct ofr_slab *slab = ofr_tree_above(&device->pool.slabs, address);
  struct ofr_block *block = NULL;
  if (slab && ofr_holds(slab->range, address))
    block = &slab->blocks[(size_t)((const char *)address - slab->range.start) / slab->block_bytes];
  pthread_mutex_unlock(&device->pool.lock);
  return block;
}

size_t ofr_pool_available(struct ofr_device *device) {
  struct ofr_pool *pool = &device->pool;
  struct ofr_description description = {0};
  device->backend->describe(device->number, &description);
  pthread_mutex_lock(&pool->lock);
  size_t bytes = device->backend->free_memory
                     ? device->backend->free_memory(device->handle) + pool->idle_bytes
                     : description.memory - OFR_MIN(pool->used_bytes, description.memory);
  pthread_mutex_unlock(&pool->lock);
  return bytes;
}

void ofr_pool_empty(struct ofr_device *device) {
  struct ofr_pool *pool = &device->pool;
  pthread_mutex_lock(&pool->lock);
  for (struct ofr_slab *slab; (slab = ofr_tree_above(&pool->slabs, NULL));)
    release_slab(device, slab);
  memset((void *)pool->idle, 0, sizeof pool->idle);
  pool->idle_bytes = pool->used_bytes = pool->peak_used_bytes = 0;
  pthread_mutex_unlock(&pool->lock);
}
