/* How long kernels and transfers take by the device's own clock.
   SPDX-License-Identifier: MIT */
#include "report/timing.h"
#include "core/devices.h"
#include "report/lasting.h"
#include <stdlib.h>

bool ofr_wants_device_times(void) {
  return ofr_heard(OFR_EVENT_WORKED);
}

static void place_mark(struct ofr_timed *timed, void **mark) {
  const struct ofr_queue *queue = timed->event.queue;
  ofr_check(queue->device, timed->event.site, queue->device->backend->mark(queue->handle, mark));
}

struct ofr_timed *ofr_start_timing(const struct ofr_event *work) {
  if (!ofr_is_wanted(OFR_EVENT_WORKED))
    return NULL;
  struct ofr_timed *timed = ofr_allocate(sizeof *timed);
  timed->event = *work;
  timed->event.site = ofr_lasting_site(work->site);
  timed->event.variable = ofr_lasting_text(work->variable);
  timed->event.start = timed->event.issued = ofr_now();
  if (work->queue->device->backend->mark && work->work != OFR_EVENT_LAUNCH)
    place_mark(timed, &timed->marks.start);
  return timed;
}

/* Work starts after it is issued, and has ended once it is seen to be done.  Those two bounds keep
   the distance between the clocks right as they drift, and need no wait. */
static void to_host_clock(struct ofr_event *event, int64_t start, int64_t end) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  struct ofr_device *device = event->queue->device;
  pthread_mutex_lock(&lock);
  int64_t least = event->issued - start, most = ofr_now() - end;
  int64_t offset = device->clock_offset ? device->clock_offset : least;
  device->clock_offset = offset = OFR_MIN(OFR_MAX(offset, least), most);
  pthread_mutex_unlock(&lock);
  /* A queue's work does not overlap, even where that distance has just changed. */
  event->start = OFR_MAX(start + offset, event->queue->timed_until);
  event->end = event->queue->timed_until = event->start + (end - start);
}

void ofr_collect_times(struct ofr_queue *queue) {
  int64_t start, end;
  for (struct ofr_timed *timed;
       (timed = queue->first_timed) && ofr_is_wanted(OFR_EVENT_WORKED) &&
       queue->device->backend->read_marks(queue->device->handle, timed->marks, &start, &end);) {
    queue->first_timed = timed->next;
    if (end >= start) {
      to_host_clock(&timed->event, start, end);
      ofr_emit(&timed->event);
    }
    free(timed);
  }
}

void ofr_stop_timing(struct ofr_timed *timed) {
  struct ofr_queue *queue = timed->event.queue;
  if (!queue->device->backend->mark) {
    timed->event.end = ofr_now();
    ofr_emit(&timed->event);
    free(timed);
    return;
  }
  if (timed->marks.issued)
    timed->event.issued = timed->marks.issued;
  if (!timed->marks.end)
    place_mark(timed, &timed->marks.end);
  *(queue->first_timed ? &queue->last_timed->next : &queue->first_timed) = timed;
  queue->last_timed = timed;
  /* Nothing will come back for it later. */
  if (ofr_exiting())
    (void)queue->device->backend->wait(queue->handle);
  ofr_collect_times(queue);
}
