/* What the files of the `nvidia` device share.
   SPDX-License-Identifier: MIT */
#ifndef OFFRAMP_DEVICE_CUDA_CUDA_H
#define OFFRAMP_DEVICE_CUDA_CUDA_H

#include "device/cuda/driver.h"
#include "device/linkage.h"
#include "device/staging.h"
#include "device/suspects.h"

struct cuda_device {
  CUdevice handle;
  CUcontext context;
  struct ofr_description description;
  int architecture; /* 90 for sm_90 */
  int scratchpad;   /* bytes that a block can have without asking */
  size_t resident_threads;
  bool launches_block;
  pthread_mutex_t loading; /* also guards the next two */
  CUevent origin;          /* a mark that has passed, or null */
  int64_t origin_time;
  struct ofr_pinned_pool pool;
  struct ofr_suspects suspects;
};

struct cuda_queue {
  struct cuda_device *device;
  CUstream stream;
  bool adopted; /* the stream is the program's */
  CUevent joint;
  struct ofr_stage stage;
};

/* device.c */

/* Makes the device's context current.  Each entry does, since the thread may be new to CUDA and
   the program may have chosen another device. */
CUresult ofr_cuda_bind(const struct cuda_device *device);
ofr_error ofr_cuda_check(struct cuda_device *device, CUresult result);

/* queue.c */

extern const struct ofr_transport ofr_cuda_transport;
ofr_error ofr_cuda_create_queue(void *any_device, void **any_queue);
void ofr_cuda_destroy_queue(void *any_queue);
ofr_error ofr_cuda_wait(void *any_queue);
ofr_error ofr_cuda_test(void *any_queue, bool *idle);
ofr_error ofr_cuda_join(void *any_queue, void *any_other);
ofr_error ofr_cuda_upload(void *any_queue, void *to, const void *host, size_t bytes,
                          unsigned flags);
ofr_error ofr_cuda_download(void *any_queue, void *host, const void *from, size_t bytes,
                            unsigned flags);
ofr_error ofr_cuda_scatter(void *any_queue, const struct ofr_part *parts, size_t count);
ofr_error ofr_cuda_copy(void *any_queue, void *to, const void *from, size_t bytes);
ofr_error ofr_cuda_fill(void *any_queue, void *to, unsigned char value, size_t bytes);
ofr_error ofr_cuda_adopt_stream(void *any_queue, void *stream);

/* marks.c */

ofr_error ofr_cuda_mark(void *any_queue, void **mark);
bool ofr_cuda_read_marks(void *device, struct ofr_marks marks, int64_t *start, int64_t *end);

/* module.c */

/* Loads UNIT with the units that it imports from.  A failure goes into LINKAGE. */
CUmodule ofr_cuda_load_module(struct cuda_device *device, const struct offramp_unit *unit,
                              struct ofr_linkage *linkage);

/* limits.c */

/* Makes room for the heap, stack and printf output that IMAGE may need. */
ofr_error ofr_cuda_raise_limits(struct cuda_device *device, const struct offramp_image *image,
                                bool may_recurse);

/* launch.c */

const char *ofr_cuda_refusal(void *device, const struct offramp_region *region, void **loaded);
ofr_error ofr_cuda_launch(void *any_queue, struct ofr_launch *launch);
void ofr_cuda_unload(void *device, void *loaded);

#endif
