/* A GPU's heap and its block moves, for the serial code that a driver runs.
   SPDX-License-Identifier: MIT */
#include "core/run.h"
#include "offramp-serial-abi.h"
#include <errno.h>
#include <string.h>

enum { MALLOC_ALIGNMENT = 16 };

static void *cached(struct offramp_run *run, void *address, int64_t bytes, bool writes) {
  struct offramp_window window;
  offramp_view(run, address, bytes, writes, &window);
  return (char *)address + window.shift;
}

static bool is_on_device(const struct offramp_run *run, const void *address) {
  return ofr_pool_find(run->queue->device, address) != NULL;
}

void offramp_await_kernels(struct offramp_run *run) {
  if (run->has_queued)
    ofr_wait(run->queue, run->region->site);
  run->has_queued = false;
}

void offramp_move(struct offramp_run *run, void *to, void *from, int64_t bytes) {
  if (bytes <= 0)
    return;
  size_t size = (size_t)bytes;
  if (is_on_device(run, to) && is_on_device(run, from) &&
      !ofr_overlap(ofr_range_of(to, size), ofr_range_of(from, size))) {
    ofr_before_queueing(run);
    ofr_copy(run->queue, to, from, size, run->region->site);
  } else {
    memmove(cached(run, to, bytes, true), cached(run, from, bytes, false), size);
  }
}

void offramp_fill(struct offramp_run *run, void *to, int64_t byte, int64_t bytes) {
  if (bytes <= 0)
    return;
  if (!is_on_device(run, to)) {
    memset(to, (int)byte, (size_t)bytes);
    return;
  }
  ofr_before_queueing(run);
  ofr_fill(run->queue, to, (unsigned char)byte, (size_t)bytes, run->region->site);
}

void *offramp_serial_memalign(struct offramp_run *run, uint64_t align, uint64_t bytes) {
  align = OFR_MAX(align, MALLOC_ALIGNMENT);
  if (bytes > PTRDIFF_MAX / 2 || align > PTRDIFF_MAX / 2)
    return NULL;
  size_t room = OFR_MAX(bytes, align) + (align > OFR_POOL_ALIGNMENT ? align : 0);
  struct ofr_block *block = ofr_try_block(run->queue, room, run->region->site);
  if (!block)
    return NULL;
  block->from_malloc = true;
  return ofr_align_up(block->address, align);
}

void *offramp_serial_aligned_alloc(struct offramp_run *run, uint64_t align, uint64_t bytes) {
  return offramp_serial_memalign(run, align, bytes);
}

void *offramp_serial_malloc(struct offramp_run *run, uint64_t bytes) {
  return offramp_serial_memalign(run, MALLOC_ALIGNMENT, bytes);
}

int offramp_serial_posix_memalign(struct offramp_run *run, void *result, uint64_t align,
                                  uint64_t bytes) {
  if (align < sizeof(void *) || (align & (align - 1)))
    return EINVAL;
  void *memory = offramp_serial_memalign(run, align, bytes);
  if (!memory)
    return ENOMEM;
  *(void **)cached(run, result, sizeof memory, true) = memory;
  return 0;
}

/* No window on the new block is open, so the others can stay so. */
void *offramp_serial_calloc(struct offramp_run *run, uint64_t count, uint64_t bytes) {
  size_t total;
  void *memory =
      __builtin_mul_overflow(count, bytes, &total) ? NULL : offramp_serial_malloc(run, total);
  if (memory && total)
    ofr_fill(run->queue, memory, 0, total, run->region->site);
  return memory;
}

static struct ofr_block *heap_block(const struct offramp_run *run, const void *memory) {
  struct ofr_block *block = ofr_pool_find(run->queue->device, memory);
  if (!block || !block->from_malloc)
    ofr_fatal(run->region->site, "this region frees %p, which it does not have from malloc",
              memory);
  return block;
}

void offramp_serial_free(struct offramp_run *run, void *memory) {
  if (!memory)
    return;
  struct ofr_block *block = heap_block(run, memory);
  block->from_malloc = false;
  ofr_forget_view(run, memory);
  ofr_retire_block(run->queue, block, run->region->site);
}

void *offramp_serial_realloc(struct offramp_run *run, void *old, uint64_t bytes) {
  void *memory = offramp_serial_malloc(run, bytes);
  if (memory && old) {
    const struct ofr_block *block = heap_block(run, old);
    size_t kept = (size_t)(block->address + block->bytes - (char *)old);
    offramp_move(run, memory, old, (int64_t)OFR_MIN(kept, bytes));
    offramp_serial_free(run, old);
  }
  return memory;
}
