/* One execution of a LEO directive on a card.  Its card's lock is held for each of these steps.
   SPDX-License-Identifier: MIT */
#ifndef OFFRAMP_OFFLOAD_JOB_H
#define OFFRAMP_OFFLOAD_JOB_H

#include "offload/signal.h"

/* A map, and where on the card its data is. */
struct ofr_item {
  const struct offramp_map *map;
  const struct offramp_map *host_side; /* `map` itself, unless the clause has `into` */
  const struct offramp_terms *terms;
  struct ofr_range range;      /* that `map` spans, in host addresses */
  struct ofr_instance *holder; /* of its variable, or null */
  struct ofr_instance *home;   /* the instance that the data lies in; null for a block */
  struct ofr_mapping *place;   /* that instance's memory, or the block; null if there is no data */
  bool is_first;               /* it made `holder` */
  bool is_counted;             /* it took a reference to its block */
};

struct ofr_job {
  const struct offramp_offload *offload;
  const struct offramp_region *region;
  struct ofr_errand bulk; /* for blocks and large instances */
  /* For the region and for small instances, which the next region may well use again. */
  struct ofr_errand work;
  OFR_VECTOR(struct ofr_item, 16) items; /* one for each map */
  size_t sent, received;
  struct ofr_report *report;
};

#define OFR_EACH_ITEM(item, job)                                                                   \
  for (struct ofr_item * (item) = (job)->items.at; (item) < (job)->items.at + (job)->items.count;  \
       (item)++)

static inline bool ofr_has_term(const struct ofr_item *item, int64_t flags) {
  return (item->terms->flags & flags) != 0;
}

static inline bool ofr_is_in_small_instance(const struct ofr_item *item) {
  return item->home && ofr_is_small(item->home);
}

/* ---- item.c ---- */

/* Finds or makes the instances and blocks.  If the card has no room for some item, this takes
   back the references that it took and returns that item. */
const struct ofr_item *ofr_place_items(struct ofr_job *job);
/* Puts the job after the pending directives whose data it needs. */
void ofr_order_items(struct ofr_job *job);
/* Points the instances of pointers at their targets. */
void ofr_set_pointers(struct ofr_job *job);
/* Where the region finds ITEM's data. */
struct ofr_binding ofr_bind_item(struct ofr_job *job, const struct ofr_item *item);
/* Once all its work is queued: notes what it uses, for later directives to follow. */
void ofr_note_items(struct ofr_job *job);
/* Gives up its own instances and, if it HAS_RUN, the references that it frees. */
void ofr_release_items(struct ofr_job *job, bool has_run);

/* ---- move.c ---- */

/* The bytes that MAP names, without the gaps between them. */
size_t ofr_payload(const struct offramp_map *map);
/* Copies the data of each item with DIRECTION that is, or is not, in a small instance. */
void ofr_move_items(struct ofr_job *job, int64_t direction, bool are_small);

#endif
