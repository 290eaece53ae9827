/* The API's routines that share contexts and queues with a program's own CUDA or OpenCL code.
   SPDX-License-Identifier: MIT */
#include "core/choice.h"
#include "report/message.h"

static void *vendor_handle(enum ofr_kind kind, enum ofr_handle which, int async,
                           const struct offramp_site *site) {
  if (ofr_current_kind() != kind)
    return NULL;
  struct ofr_queue *queue = ofr_queue_for(ofr_current(site), async, site);
  const struct ofr_device *device = queue->device;
  void *handle = NULL;
  if (which != OFR_HANDLE_QUEUE) {
    ofr_check(device, site, device->backend->handle(device->handle, NULL, which, &handle));
    return handle;
  }
  ofr_expose_queue(queue, site);
  ofr_lock_queue(queue, site);
  ofr_check(device, site, device->backend->handle(device->handle, queue->handle, which, &handle));
  ofr_unlock_queue(queue);
  return handle;
}

static int adopt_stream(enum ofr_kind kind, int async, void *stream,
                        const struct offramp_site *site) {
  if (ofr_current_kind() != kind)
    return 0;
  struct ofr_queue *queue = ofr_queue_for(ofr_current(site), async, site);
  ofr_expose_queue(queue, site);
  ofr_wait(queue, site);
  ofr_lock_queue(queue, site);
  ofr_check(queue->device, site, queue->device->backend->adopt_stream(queue->handle, stream));
  ofr_unlock_queue(queue);
  return 1;
}

void *acc_get_current_cuda_device(void) {
  OFR_API_SITE(site);
  return vendor_handle(OFR_CUDA, OFR_HANDLE_DEVICE, acc_async_sync, &site);
}

void *acc_get_current_cuda_context(void) {
  OFR_API_SITE(site);
  return vendor_handle(OFR_CUDA, OFR_HANDLE_CONTEXT, acc_async_sync, &site);
}

void *acc_get_cuda_stream(int async) {
  OFR_API_SITE(site);
  return vendor_handle(OFR_CUDA, OFR_HANDLE_QUEUE, async, &site);
}

int acc_set_cuda_stream(int async, void *stream) {
  OFR_API_SITE(site);
  return adopt_stream(OFR_CUDA, async, stream, &site);
}

void *acc_get_current_opencl_device(void) {
  OFR_API_SITE(site);
  return vendor_handle(OFR_OPENCL, OFR_HANDLE_DEVICE, acc_async_sync, &site);
}

void *acc_get_current_opencl_context(void) {
  OFR_API_SITE(site);
  return vendor_handle(OFR_OPENCL, OFR_HANDLE_CONTEXT, acc_async_sync, &site);
}

void *acc_get_opencl_queue(int async) {
  OFR_API_SITE(site);
  return vendor_handle(OFR_OPENCL, OFR_HANDLE_QUEUE, async, &site);
}

int acc_set_opencl_queue(int async, void *queue) {
  OFR_API_SITE(site);
  return adopt_stream(OFR_OPENCL, async, queue, &site);
}
