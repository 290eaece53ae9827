/* CUDA streams, and the copies on them.
   SPDX-License-Identifier: MIT */
#include "device/cuda/cuda.h"

#include <stdlib.h>

/* Evaluates CALL, a CUresult, with DEVICE's context current. */
#define BOUND(device, call) (ofr_cuda_bind(device) ?: (call))

/* ---- For staging ---- */

static bool pin(void *device, struct ofr_chunk *chunk) {
  CUresult result = BOUND(device, ofr_cuda.cuMemHostAlloc(&chunk->owner, OFR_CHUNK_BYTES, 0));
  chunk->bytes = chunk->owner;
  return !result;
}

static void unpin(void *device, struct ofr_chunk *chunk) {
  (void)device;
  if (chunk->fence)
    ofr_cuda.cuEventDestroy(chunk->fence);
  ofr_cuda.cuMemFreeHost(chunk->owner);
}

static int send_bytes(void *any_queue, void *to, const void *host, size_t bytes) {
  struct cuda_queue *queue = any_queue;
  return BOUND(queue->device,
               ofr_cuda.cuMemcpyHtoDAsync((CUdeviceptr)to, host, bytes, queue->stream));
}

static int receive_bytes(void *any_queue, void *host, const void *from, size_t bytes) {
  struct cuda_queue *queue = any_queue;
  return BOUND(queue->device,
               ofr_cuda.cuMemcpyDtoHAsync(host, (CUdeviceptr)from, bytes, queue->stream));
}

static int finish(void *any_queue) {
  struct cuda_queue *queue = any_queue;
  return BOUND(queue->device, ofr_cuda.cuStreamSynchronize(queue->stream));
}

static CUresult record(struct cuda_queue *queue, CUevent *event) {
  CUresult result = ofr_cuda_bind(queue->device);
  if (!result && !*event)
    result = ofr_cuda.cuEventCreate(event, CU_EVENT_DISABLE_TIMING);
  return result ? result : ofr_cuda.cuEventRecord(*event, queue->stream);
}

static int place(void *queue, void **fence) {
  CUevent event = *fence;
  CUresult result = record(queue, &event);
  *fence = event;
  return result;
}

static bool passed(void *device, void *fence) {
  return !BOUND(device, ofr_cuda.cuEventQuery(fence));
}

static int await(void *device, void *fence) {
  return BOUND(device, ofr_cuda.cuEventSynchronize(fence));
}

static int call(void *any_queue, void (*function)(void *), void *data) {
  struct cuda_queue *queue = any_queue;
  return BOUND(queue->device, ofr_cuda.cuLaunchHostFunc(queue->stream, function, data));
}

const struct ofr_transport ofr_cuda_transport = {
    .pin = pin,
    .unpin = unpin,
    .send = send_bytes,
    .receive = receive_bytes,
    .finish = finish,
    .place = place,
    .passed = passed,
    .await = await,
    .call = call,
};

/* ---- Hooks ---- */

/* The stream is a blocking one, which keeps its order with the libraries that use stream 0. */
ofr_error ofr_cuda_create_queue(void *any_device, void **any_queue) {
  struct cuda_device *device = any_device;
  CUstream stream = NULL;
  CUresult result = BOUND(device, ofr_cuda.cuStreamCreate(&stream, CU_STREAM_DEFAULT));
  if (result)
    return ofr_cuda_check(device, result);
  struct cuda_queue *queue = ofr_allocate(sizeof *queue);
  *queue = (struct cuda_queue){
      .device = device, .stream = stream, .stage = {.pool = &device->pool, .queue = queue}};
  *any_queue = queue;
  return NULL;
}

static void drop_stream(struct cuda_queue *queue) {
  if (!ofr_cuda_bind(queue->device) && !queue->adopted)
    ofr_cuda.cuStreamDestroy(queue->stream);
}

void ofr_cuda_destroy_queue(void *any_queue) {
  struct cuda_queue *queue = any_queue;
  ofr_stage_destroy(&queue->stage);
  ofr_acquit(&queue->device->suspects, queue);
  drop_stream(queue);
  if (queue->joint)
    ofr_cuda.cuEventDestroy(queue->joint);
  free(queue);
}

ofr_error ofr_cuda_adopt_stream(void *any_queue, void *stream) {
  struct cuda_queue *queue = any_queue;
  if (stream == queue->stream)
    return NULL;
  /* The program may still use a stream that it got from acc_get_cuda_stream. */
  if (!queue->stage.lent)
    drop_stream(queue);
  queue->stream = stream;
  queue->adopted = queue->stage.lent = true;
  return NULL;
}

/* Many programs end with cudaDeviceReset, which leaves nothing to wait for. */
static bool is_torn_down(CUresult result) {
  return result == CUDA_ERROR_DEINITIALIZED || result == CUDA_ERROR_INVALID_CONTEXT ||
         result == CUDA_ERROR_INVALID_HANDLE || result == CUDA_ERROR_CONTEXT_IS_DESTROYED;
}

ofr_error ofr_cuda_wait(void *any_queue) {
  struct cuda_queue *queue = any_queue;
  CUresult result = ofr_stage_wait(&queue->stage);
  if (!result)
    ofr_acquit(&queue->device->suspects, queue);
  return is_torn_down(result) && ofr_exiting() ? NULL : ofr_cuda_check(queue->device, result);
}

/* Waiting for an idle stream is what delivers its printf output. */
ofr_error ofr_cuda_test(void *any_queue, bool *idle) {
  struct cuda_queue *queue = any_queue;
  CUresult result = BOUND(queue->device, ofr_cuda.cuStreamQuery(queue->stream));
  *idle = !result;
  if (result == CUDA_ERROR_NOT_READY)
    return NULL;
  return result ? ofr_cuda_check(queue->device, result) : ofr_cuda_wait(queue);
}

ofr_error ofr_cuda_join(void *any_queue, void *any_other) {
  struct cuda_queue *queue = any_queue, *other = any_other;
  CUresult result = ofr_stage_join(&queue->stage, &other->stage);
  if (!result)
    result = record(other, &queue->joint);
  if (!result)
    result = ofr_cuda.cuStreamWaitEvent(queue->stream, queue->joint, 0);
  return ofr_cuda_check(queue->device, result);
}

ofr_error ofr_cuda_upload(void *any_queue, void *to, const void *host, size_t bytes,
                          unsigned flags) {
  struct cuda_queue *queue = any_queue;
  return ofr_cuda_check(queue->device, ofr_stage_upload(&queue->stage, to, host, bytes, flags));
}

ofr_error ofr_cuda_download(void *any_queue, void *host, const void *from, size_t bytes,
                            unsigned flags) {
  struct cuda_queue *queue = any_queue;
  return ofr_cuda_check(queue->device, ofr_stage_download(&queue->stage, host, from, bytes, flags));
}

ofr_error ofr_cuda_scatter(void *any_queue, const struct ofr_part *parts, size_t count) {
  struct cuda_queue *queue = any_queue;
  return ofr_cuda_check(queue->device, ofr_stage_scatter(&queue->stage, parts, count));
}

ofr_error ofr_cuda_copy(void *any_queue, void *to, const void *from, size_t bytes) {
  struct cuda_queue *queue = any_queue;
  CUresult result =
      BOUND(queue->device,
            ofr_cuda.cuMemcpyDtoDAsync((CUdeviceptr)to, (CUdeviceptr)from, bytes, queue->stream));
  return ofr_cuda_check(queue->device, result);
}

ofr_error ofr_cuda_fill(void *any_queue, void *to, unsigned char value, size_t bytes) {
  struct cuda_queue *queue = any_queue;
  CUresult result =
      BOUND(queue->device, ofr_cuda.cuMemsetD8Async((CUdeviceptr)to, value, bytes, queue->stream));
  return ofr_cuda_check(queue->device, result);
}
