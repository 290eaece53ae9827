/* A device's pool of pinned host memory, and the few operations that staging asks of a device.
   SPDX-License-Identifier: MIT */
#ifndef OFFRAMP_DEVICE_PINNED_H
#define OFFRAMP_DEVICE_PINNED_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
  OFR_CHUNK_BYTES = 2 << 20,
  OFR_CHUNK_LIMIT = 32,
  OFR_DMA_ALIGNMENT = 64,
};

struct ofr_chunk {
  char *bytes; /* aligned for DMA */
  void *owner; /* the device's own word for the memory */
  void *fence; /* the device's; starts null */
  bool busy;   /* queued work uses the bytes until the fence passes */
  struct ofr_chunk *next;
};

/* An int is the vendor's status, zero for success.  Several threads may use one queue at once. */
struct ofr_transport {
  bool (*pin)(void *device, struct ofr_chunk *chunk);
  void (*unpin)(void *device, struct ofr_chunk *chunk); /* and its fence */
  /* These queue a copy.  Unless it uses a chunk, they may also block. */
  int (*send)(void *queue, void *to, const void *host, size_t bytes);
  int (*receive)(void *queue, void *host, const void *from, size_t bytes);
  int (*finish)(void *queue);
  /* Moves *FENCE to the end of QUEUE. */
  int (*place)(void *queue, void **fence);
  bool (*passed)(void *device, void *fence);
  int (*await)(void *device, void *fence);
  /* Calls FUNCTION in queue order.  Null if `send` and `receive` take any host memory without
     blocking, and `receive` writes it in queue order. */
  int (*call)(void *queue, void (*function)(void *), void *data);
};

struct ofr_pinned_pool {
  const struct ofr_transport *transport;
  void *device;
  bool host_device;     /* the device is a CPU, so staging makes no copy faster */
  bool wants_alignment; /* DMA needs host and device addresses that are aligned alike */
  pthread_mutex_t lock;
  struct ofr_chunk *first, *last; /* not taken: idle ones, then busy or warm ones from the oldest */
  int count;
  _Atomic uint64_t warm_returns; /* that have not yet made the pool grow */
};

void ofr_pinned_init(struct ofr_pinned_pool *pool, const struct ofr_transport *transport,
                     void *device);
void ofr_pinned_destroy(struct ofr_pinned_pool *pool);

/* An idle chunk.  Null if others hold them all, or if the device has failed. */
struct ofr_chunk *ofr_pinned_take(struct ofr_pinned_pool *pool);
void ofr_pinned_return(struct ofr_pinned_pool *pool, struct ofr_chunk *chunk);
/* Returns a chunk that a core has just read.  DMA is slower by half until it leaves that cache. */
void ofr_pinned_return_warm(struct ofr_pinned_pool *pool, struct ofr_chunk *chunk);
/* Returns a chunk that is idle once the work now on QUEUE is done. */
int ofr_pinned_return_after(struct ofr_pinned_pool *pool, struct ofr_chunk *chunk, void *queue);

#endif
