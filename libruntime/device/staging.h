/* Copies between the program's memory and a device, by way of pinned chunks.
   SPDX-License-Identifier: MIT

   A small copy takes a few bytes of the chunk that its queue holds, so that it queues without a
   wait, and a download is delivered from there at the next wait.  A large one is cut into pieces
   that several threads move through chunks of their own.  One that must touch host memory in queue
   order leaves that to calls in the queue. */
#ifndef OFFRAMP_DEVICE_STAGING_H
#define OFFRAMP_DEVICE_STAGING_H

#include "device/device.h"
#include "device/pinned.h"

/* A queue's part of staging.  It starts zeroed, but for the first two fields. */
struct ofr_stage {
  struct ofr_pinned_pool *pool;
  void *queue;
  struct ofr_chunk *chunk;
  size_t used;
  struct ofr_part *deliveries; /* out of the chunk, at the next wait */
  size_t delivery_count, delivery_room;
  bool writes_host;     /* work that this queue holds or awaits may yet write host memory */
  bool computes;        /* or may run for long */
  bool follows_program; /* or be the program's own, which may write anywhere */
  bool lent;            /* the program may put work of its own on the queue */
};

/* These return the vendor's status.  FLAGS are enum ofr_copy_flag. */
int ofr_stage_upload(struct ofr_stage *stage, void *to, const void *host, size_t bytes,
                     unsigned flags);
int ofr_stage_download(struct ofr_stage *stage, void *host, const void *from, size_t bytes,
                       unsigned flags);
int ofr_stage_scatter(struct ofr_stage *stage, const struct ofr_part *parts, size_t count);
int ofr_stage_wait(struct ofr_stage *stage);

/* The queue of STAGE is about to be made to wait for that of OTHER. */
int ofr_stage_join(struct ofr_stage *stage, struct ofr_stage *other);
/* The program may wait for the queue by itself from now on. */
int ofr_stage_lend(struct ofr_stage *stage);
void ofr_stage_destroy(struct ofr_stage *stage);

#endif
