/* Directives with `signal`: their queues, their tags, and the order that their data needs.
   SPDX-License-Identifier: MIT

   Each has a queue of its own for its transfers, so that it can be waited for alone.  A host
   thread's regions all pass through one further queue, which keeps them in order.  Unless a
   function says otherwise, its caller holds the card's lock. */
#ifndef OFFRAMP_OFFLOAD_SIGNAL_H
#define OFFRAMP_OFFLOAD_SIGNAL_H

#include "offload/card.h"
#include "offload/report.h"

/* What a directive does with some device memory. */
struct ofr_use {
  struct ofr_range range;
  bool is_vague;    /* a region may touch any part of it */
  bool is_in_order; /* it happens on the queue of regions */
  bool is_fetch;    /* a download that has no region before it */
};

struct ofr_signals *ofr_new_signals(void);

/* Both take the thread's own queue as the errand's. */
struct ofr_queue *ofr_signal_queue(struct ofr_errand errand);
struct ofr_queue *ofr_region_queue(struct ofr_errand errand);
/* Notes that the queue of regions has just been given one. */
void ofr_note_region(struct ofr_card *card);
/* Waits for the calling thread's regions.  It takes no lock. */
void ofr_await_regions(struct ofr_errand errand);

bool ofr_has_pending_signals(const struct ofr_card *card);
/* Puts the errand's queue after each pending directive whose data USE needs. */
void ofr_follow_conflicts(struct ofr_errand errand, struct ofr_use use);
/* Notes USE, by the directive that the errand's queue was just chosen for. */
void ofr_add_use(struct ofr_errand errand, struct ofr_use use);
/* All that directive's work is queued.  Its REPORT, which may be null, ends when it does. */
void ofr_signal(struct ofr_errand errand, int64_t tag, struct ofr_report *report);

/* A queue whose later work follows every use of MAPPING, chosen so that the host need not wait. */
struct ofr_queue *ofr_queue_for_release(struct ofr_errand errand,
                                        const struct ofr_mapping *mapping);

/* These take the lock themselves, and abort if TAG was never signalled. */
void ofr_await_tag(struct ofr_card *card, int64_t tag, const struct offramp_site *site);
bool ofr_test_tag(struct ofr_card *card, int64_t tag);

#endif
