/* Leaving out a synchronous directive's final wait, until the program could tell.
   SPDX-License-Identifier: MIT */
#include "core/linger.h"

/* Directives, so that a host that runs ahead keeps its memory flat. */
enum { LONGEST_LEAD = 4096 };

void offramp_linger(void) {
  ofr_self.may_linger = true;
}

void offramp_settle(void) {
  struct ofr_queue *queue = ofr_self.lingering;
  ofr_self.lingering = NULL;
  ofr_stop_lingering();
  if (queue)
    ofr_complete(queue, queue->lingering_site);
}

/* A device cannot say which queued kernel was at fault.  Most faults show on a region's first run,
   so that run is alone on the queue. */
void ofr_admit_region(struct ofr_queue *queue, const struct offramp_region *region) {
  const struct offramp_region **tried =
      &queue->tried_regions[(uintptr_t)region / sizeof *region % OFR_TRIED_REGIONS];
  if (!ofr_self.may_linger || *tried == region)
    return;
  offramp_settle();
  *tried = region;
}

bool ofr_linger(struct ofr_queue *queue, const struct offramp_site *site) {
  if (ofr_self.lingering != queue && ofr_self.lingering)
    offramp_settle();
  bool lingers =
      ofr_self.may_linger && !queue->device->backend->blocks && queue->lead < LONGEST_LEAD;
  ofr_self.lingering = lingers ? queue : NULL;
  queue->lead = lingers ? queue->lead + 1 : 0;
  queue->lingering_site = site;
  return lingers;
}
