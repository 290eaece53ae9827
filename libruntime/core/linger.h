/* Leaving out a synchronous directive's final wait, until the program could tell.
   SPDX-License-Identifier: MIT

   Compiled code allows it with offramp_linger, and ends it with offramp_settle.  In between there
   are only directives, whose work keeps its order as long as it all goes to one queue. */
#ifndef OFFRAMP_CORE_LINGER_H
#define OFFRAMP_CORE_LINGER_H

#include "core/choice.h"

/* Larger data is waited for: it would need a copy or tie up memory, and the wait is a trifle. */
enum { OFR_LINGERING_BYTES = 64 << 10 };

/* The directive in progress has to end with its wait. */
static inline void ofr_stop_lingering(void) {
  ofr_self.may_linger = false;
}

/* offramp_settle, at no cost if there is nothing to wait for. */
static inline void ofr_settle(void) {
  ofr_stop_lingering();
  if (ofr_self.lingering)
    offramp_settle();
}

/* Called before REGION's work goes to QUEUE. */
void ofr_admit_region(struct ofr_queue *queue, const struct offramp_region *region);
/* Called in place of a directive's wait for QUEUE.  False if the caller has to wait after all. */
bool ofr_linger(struct ofr_queue *queue, const struct offramp_site *site);

#endif
