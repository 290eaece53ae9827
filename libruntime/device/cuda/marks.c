/* Timing work with CUDA's events.
   SPDX-License-Identifier: MIT */
#include "device/cuda/cuda.h"

ofr_error ofr_cuda_mark(void *any_queue, void **mark) {
  struct cuda_queue *queue = any_queue;
  CUevent event = NULL;
  CUresult result = ofr_cuda_bind(queue->device);
  if (!result)
    result = ofr_cuda.cuEventCreate(&event, CU_EVENT_DEFAULT);
  if (!result)
    result = ofr_cuda.cuEventRecord(event, queue->stream);
  *mark = event;
  return ofr_cuda_check(queue->device, result);
}

static bool measure(CUevent from, CUevent to, int64_t *nanoseconds) {
  float milliseconds = 0;
  CUresult result = ofr_cuda.cuEventElapsedTime(&milliseconds, from, to);
  *nanoseconds = (int64_t)(milliseconds * 1e6);
  return !result;
}

/* CUDA gives only distances, as floats, so the origin moves on before they get coarse.  Returns
   the event that is no longer needed, or null. */
static CUevent place_on_clock(struct cuda_device *device, CUevent mark, int64_t *time) {
  enum { FARTHEST_NANOSECONDS = 1000000000 };
  int64_t distance = 0;
  pthread_mutex_lock(&device->loading);
  CUevent spare = mark;
  if (!device->origin || !measure(device->origin, mark, &distance) ||
      distance > FARTHEST_NANOSECONDS) {
    spare = device->origin;
    device->origin = mark;
    device->origin_time += distance;
    distance = 0;
  }
  *time = device->origin_time + distance;
  pthread_mutex_unlock(&device->loading);
  return spare;
}

bool ofr_cuda_read_marks(void *device, struct ofr_marks marks, int64_t *start, int64_t *end) {
  if (ofr_cuda_bind(device) || ofr_cuda.cuEventQuery(marks.end))
    return false;
  int64_t length;
  bool is_known = measure(marks.start, marks.end, &length);
  CUevent spare = place_on_clock(device, marks.start, start);
  *end = *start + (is_known ? length : -1);
  if (spare)
    ofr_cuda.cuEventDestroy(spare);
  ofr_cuda.cuEventDestroy(marks.end);
  return true;
}
