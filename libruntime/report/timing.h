/* How long kernels and transfers take by the device's own clock.
   SPDX-License-Identifier: MIT

   A GPU's times are known only once the work is done, so OFR_EVENT_WORKED comes later, on whichever
   thread notices, and in queue order.  Its site and its variable last for ever. */
#ifndef OFFRAMP_REPORT_TIMING_H
#define OFFRAMP_REPORT_TIMING_H

#include "report/event.h"

/* Work on a queue, from before it is issued until its times are told. */
struct ofr_timed {
  struct ofr_event event;
  struct ofr_marks marks;
  struct ofr_timed *next;
};

/* WORK describes a WORKED event, whose queue the caller holds until the second call.  For a launch
   the device's hook places the marks.  Null if nobody listens. */
struct ofr_timed *ofr_start_timing(const struct ofr_event *work);
void ofr_stop_timing(struct ofr_timed *timed);

#define OFR_START_TIMING(...)                                                                      \
  (ofr_heard(OFR_EVENT_WORKED)                                                                     \
       ? ofr_start_timing(&(struct ofr_event){OFR_EVENT_WORKED, __VA_ARGS__})                      \
       : NULL)

/* Tells of all the work on QUEUE that is done.  The caller holds it. */
void ofr_collect_times(struct ofr_queue *queue);

#endif
