/* The kernels that may be to blame for a fault, which a device reports at some later call.
   SPDX-License-Identifier: MIT */
#ifndef OFFRAMP_DEVICE_SUSPECTS_H
#define OFFRAMP_DEVICE_SUSPECTS_H

#include "device/device.h"
#include <pthread.h>

/* Those of one device that have been launched and not yet seen to end. */
struct ofr_suspects {
  pthread_mutex_t lock;
  struct ofr_suspect *list;
  size_t count, room;
};

void ofr_suspects_init(struct ofr_suspects *suspects);
void ofr_suspects_destroy(struct ofr_suspects *suspects);
void ofr_suspect(struct ofr_suspects *suspects, const void *queue, const struct ofr_launch *launch);
/* All work on QUEUE has ended well. */
void ofr_acquit(struct ofr_suspects *suspects, const void *queue);
/* CAUSE, followed by where it may come from, and by how to choose among several places. */
ofr_error ofr_blame(struct ofr_suspects *suspects, const char *cause);

#endif
