/* Copies between the program's memory and a device, by way of pinned chunks.
   SPDX-License-Identifier: MIT

   A small copy takes a few bytes of the chunk that its queue holds, so that it queues without a
   wait.  A large one is cut into pieces that several threads move through chunks of their own.
   One that must touch host memory in queue order leaves that to calls in the queue. */
#ifndef OFFRAMP_DEVICE_STAGING_H
#define OFFRAMP_DEVICE_STAGING_H

#include "device/pinned.h"

struct ofr_host_copy {
  void *to;
  const void *from;
  size_t bytes;
};

/* A queue's part of staging.  It starts zeroed, but for the first two fields. */
struct ofr_stage {
  struct ofr_pinned_pool *pool;
  void *queue;
  struct ofr_chunk *chunk;
  size_t used;
  struct ofr_host_copy *deliveries; /* out of the chunk, at the next wait */
  size_t delivery_count, delivery_room;
  bool writes_host; /* work that this queue holds or awaits may yet write host memory */
  bool lent;        /* the program may put work of its own on the queue */
};

/* These return the vendor's status.  FLAGS are enum ofr_copy_flag. */
int ofr_stage_upload(struct ofr_stage *stage, void *to, const void *host, size_t bytes,
                     unsigned flags);
int ofr_stage_download(struct ofr_stage *stage, void *host, const void *from, size_t bytes,
                       unsigned flags);
int ofr_stage_wait(struct ofr_stage *stage);

/* The queue of STAGE has been made to wait for that of OTHER. */
void ofr_stage_join(struct ofr_stage *stage, const struct ofr_stage *other);
void ofr_stage_destroy(struct ofr_stage *stage);

#endif
