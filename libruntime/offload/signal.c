/* Directives with `signal`: their queues, their tags, and the order that their data needs.
   SPDX-License-Identifier: MIT */
#include "offload/signal.h"
#include <stdlib.h>

/* They share the numbered queues. */
enum { REGION_QUEUES = 8, SIGNAL_QUEUES = OFR_NUMBERED_QUEUES - REGION_QUEUES };

/* The last directive on a signal's queue. */
struct pending {
  struct ofr_queue *queue;
  uint64_t stamp; /* after its work was queued */
  struct ofr_use *uses;
  size_t use_count, capacity;
};

struct tag {
  struct ofr_queue *queue;
  uint64_t stamp;
  struct ofr_report *report;
  const char *key;
};

struct ofr_signals {
  struct pending pending[SIGNAL_QUEUES];
  size_t queue_count;
  _Atomic uint64_t regions_at[REGION_QUEUES];
  struct ofr_tree tags;
};

struct ofr_signals *ofr_new_signals(void) {
  return ofr_allocate(sizeof(struct ofr_signals));
}

/* ---- Queues ---- */

static int thread_slot(void) {
  static atomic_uint threads;
  static _Thread_local int slot = -1;
  if (slot < 0)
    slot = (int)(threads++ % REGION_QUEUES);
  return slot;
}

struct ofr_queue *ofr_region_queue(struct ofr_errand errand) {
  return ofr_queue_for(errand.queue, SIGNAL_QUEUES + thread_slot(), errand.site);
}

void ofr_note_region(struct ofr_card *card) {
  card->signals->regions_at[thread_slot()] = ofr_stamp(card->device);
}

void ofr_await_regions(struct ofr_errand errand) {
  uint64_t stamp = errand.card->signals->regions_at[thread_slot()];
  if (stamp)
    ofr_follow(errand.queue, ofr_region_queue(errand), stamp, errand.site);
}

static bool is_pending(const struct pending *pending) {
  return pending->queue->idle_at < pending->stamp;
}

static struct pending *pending_on(const struct ofr_errand errand) {
  return &errand.card->signals->pending[errand.queue->slot];
}

static struct pending *idle_queue(struct ofr_errand errand) {
  struct ofr_signals *signals = errand.card->signals;
  for (size_t i = 0; i < signals->queue_count; i++)
    if (!is_pending(&signals->pending[i]) || ofr_test(signals->pending[i].queue, errand.site))
      return &signals->pending[i];
  if (signals->queue_count == SIGNAL_QUEUES)
    return NULL;
  struct pending *fresh = &signals->pending[signals->queue_count];
  fresh->queue = ofr_queue_for(errand.queue, (int64_t)signals->queue_count++, errand.site);
  return fresh;
}

struct ofr_queue *ofr_signal_queue(struct ofr_errand errand) {
  struct pending *chosen = idle_queue(errand), *all = errand.card->signals->pending;
  if (chosen) {
    chosen->use_count = 0;
    return chosen->queue;
  }
  chosen = all;
  for (size_t i = 1; i < SIGNAL_QUEUES; i++)
    if (all[i].stamp < chosen->stamp)
      chosen = &all[i];
  /* What is still on it is the oldest work, so all later directives may as well follow it. */
  chosen->use_count = 0;
  errand.queue = chosen->queue;
  ofr_add_use(errand, (struct ofr_use){.range = OFR_EVERYWHERE});
  return chosen->queue;
}

struct ofr_queue *ofr_queue_for_release(struct ofr_errand errand,
                                        const struct ofr_mapping *mapping) {
  struct ofr_queue *queue = errand.queue;
  for (struct ofr_queue *user = queue->device->queues.newest; user; user = user->next)
    if (!ofr_is_async(queue) && ofr_is_async(user) && (mapping->users & user->bit) &&
        user->idle_at < mapping->used_at)
      queue = user;
  ofr_follow_users(queue, mapping, errand.site);
  return queue;
}

/* ---- Order ----

   LEO orders transfers by `wait` alone.  Where a program leaves one out, but it is clear that two
   directives have the same data, they keep their order anyway.  Nothing is assumed about a region
   and a part of its block, since that is how programs overlap their work. */

static bool conflict(struct ofr_use later, struct ofr_use earlier) {
  if (!ofr_overlap(later.range, earlier.range) || (later.is_in_order && earlier.is_in_order))
    return false;
  if (earlier.is_vague)
    return later.is_fetch || ofr_covers(later.range, earlier.range);
  return !later.is_vague || ofr_covers(earlier.range, later.range);
}

bool ofr_has_pending_signals(const struct ofr_card *card) {
  for (size_t i = 0; i < card->signals->queue_count; i++)
    if (is_pending(&card->signals->pending[i]))
      return true;
  return false;
}

void ofr_follow_conflicts(struct ofr_errand errand, struct ofr_use use) {
  const struct ofr_signals *signals = errand.card->signals;
  for (const struct pending *other = signals->pending;
       other < signals->pending + signals->queue_count; other++)
    for (size_t i = 0; i < other->use_count && is_pending(other); i++)
      if (conflict(use, other->uses[i]))
        ofr_follow(errand.queue, other->queue, other->stamp, errand.site);
}

void ofr_add_use(struct ofr_errand errand, struct ofr_use use) {
  struct pending *pending = pending_on(errand);
  if (pending->use_count == pending->capacity) {
    pending->capacity = 2 * pending->capacity + 8;
    pending->uses = ofr_resize(pending->uses, pending->capacity, sizeof use);
  }
  pending->uses[pending->use_count++] = use;
}

/* ---- Tags ---- */

/* The tree's keys are addresses above zero, and no two tags differ in their top bits alone. */
static const char *key_of(int64_t tag) {
  return (const char *)(((uintptr_t)tag << 2 >> 2) + 1); // NOLINT(performance-no-int-to-ptr)
}

static struct tag *find_tag(const struct ofr_card *card, int64_t tag) {
  struct tag *found = ofr_tree_above(&card->signals->tags, key_of(tag) - 1);
  return found && found->key == key_of(tag) ? found : NULL;
}

void ofr_signal(struct ofr_errand errand, int64_t tag, struct ofr_report *report) {
  struct tag *record = find_tag(errand.card, tag);
  if (!record) {
    record = ofr_allocate(sizeof *record);
    ofr_tree_put(&errand.card->signals->tags, key_of(tag), record);
  }
  if (report)
    report->earlier = record->report;
  uint64_t stamp = pending_on(errand)->stamp = ofr_stamp(errand.card->device);
  *record = (struct tag){errand.queue, stamp, report ? report : record->report, key_of(tag)};
}

static _Noreturn void refuse_tag(const struct ofr_card *card, int64_t tag, bool waits,
                                 const struct offramp_site *site) {
  ofr_offload_abort(site, waits
                              ? ofr_text("device %d does not have a pending signal for wait(0x%lx)",
                                         card->number, (unsigned long)tag)
                              : ofr_text("invalid signal 0x%lx specified for _Offload_signaled",
                                         (unsigned long)tag));
}

/* Returns whether TAG's work is done, which it is if WAITS. */
static bool settle_tag(struct ofr_card *card, int64_t tag, bool waits,
                       const struct offramp_site *site) {
  pthread_mutex_t *lock = &card->device->table.lock;
  pthread_mutex_lock(lock);
  struct tag *record = find_tag(card, tag), seen = record ? *record : (struct tag){0};
  pthread_mutex_unlock(lock);
  if (!record)
    refuse_tag(card, tag, waits, site);
  if (seen.queue->idle_at < seen.stamp && waits)
    ofr_wait(seen.queue, site);
  if (seen.queue->idle_at < seen.stamp && !ofr_test(seen.queue, site))
    return false;

  /* Memory that was freed on the queue of regions comes back only once that is seen idle. */
  if (card->signals->regions_at[thread_slot()])
    ofr_test(ofr_region_queue((struct ofr_errand){card, seen.queue, site}), site);
  pthread_mutex_lock(lock);
  struct ofr_report *report = record->stamp == seen.stamp ? record->report : NULL;
  if (report)
    record->report = NULL;
  pthread_mutex_unlock(lock);
  ofr_end_report(report);
  return true;
}

void ofr_await_tag(struct ofr_card *card, int64_t tag, const struct offramp_site *site) {
  (void)settle_tag(card, tag, true, site);
}

bool ofr_test_tag(struct ofr_card *card, int64_t tag) {
  return settle_tag(card, tag, false, &ofr_runtime_site);
}
