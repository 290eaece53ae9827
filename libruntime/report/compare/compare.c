/* OFFRAMP_COMPARE's listener: it replays each region, and compares once the device is done.
   SPDX-License-Identifier: MIT */
#include "report/compare/compare.h"
#include "report/lasting.h"
#include "report/message.h"
#include <stdlib.h>

bool ofr_compares;

/* Nothing else may touch the device's data between a replay and its comparison. */
static pthread_mutex_t turn = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

static void free_turn(void) {
  turn = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
}

/* ---- What a run adds to the histories ---- */

static void forget_held_data(const struct ofr_plan *plan, const struct ofr_device *device) {
  for (size_t i = 0; plan && i < plan->holds.count; i++) {
    const struct ofr_mapping *mapping = plan->holds.at[i];
    struct ofr_history *history = ofr_history_at(device, mapping->host.start + mapping->shift);
    if (history)
      ofr_forget_history(history);
  }
}

/* Code that was not replayed may have followed any pointer.  A LEO region has no plan to say what
   it is likely to have written. */
static void assume_anything(const struct ofr_event *run) {
  forget_held_data(run->plan, run->device);
  for (struct ofr_history *history = ofr_history_above(run->device, NULL); history;
       history = ofr_history_above(run->device, history->range.end))
    if (run->plan)
      history->is_used = true;
    else
      ofr_forget_history(history);
}

static bool has_overlays(const struct ofr_plan *plan) {
  for (size_t i = 0; plan && i < plan->overlays.count; i++)
    if (!plan->overlays.at[i].is_private)
      return true;
  return false;
}

/* The shape may lie in a library that is unloaded while the data stays. */
static void remember_first_write(struct ofr_replay *replay, const struct ofr_copy *copy,
                                 char *address) {
  struct ofr_history *history = copy->history;
  struct offramp_site place = ofr_place_of(replay, ofr_last_writer(replay, copy, address));
  history->writer = ofr_lasting_site(&place);
  history->origin = ofr_origin_of(replay, address);
  history->origin.shape = ofr_lasting_text(history->origin.shape);
}

static void record_writes(struct ofr_replay *replay, const struct ofr_copy *copy) {
  struct ofr_history *history = copy->history;
  size_t bytes = ofr_bytes(copy->range),
         offset = (size_t)(copy->range.start - history->range.start);
  char *host = ofr_resize(NULL, bytes, 1);
  history->is_forgotten = false;
  bool has_host = history->host && ofr_read_carefully(host, history->host + offset, bytes);
  for (size_t i = 0; i < bytes; i++) {
    if (!(copy->marks[i] & OFR_MARK_WRITTEN))
      continue;
    history->states[offset + i] = OFR_COMPUTED;
    if (has_host)
      history->seen[offset + i] = host[i];
    if (!history->writer)
      remember_first_write(replay, copy, copy->range.start + i);
  }
  free(host);
}

static bool writes_several(const struct ofr_replay *replay) {
  const struct ofr_history *first = NULL;
  OFR_EACH_COPY (copy, replay) {
    if (copy->writes && first && copy->history != first)
      return true;
    first = copy->writes ? copy->history : first;
  }
  return false;
}

/* Data that was only created may be a temporary on the way to the other results, whose reads GCC
   has taken from registers. */
static void record_all_writes(struct ofr_replay *replay) {
  bool has_several = writes_several(replay);
  OFR_EACH_COPY (copy, replay) {
    if (!copy->history || !copy->writes)
      continue;
    copy->history->is_used |= has_several && !copy->history->was_uploaded;
    record_writes(replay, copy);
  }
}

/* ---- Runs ---- */

/* Without a whole replay it is not known what the region reads, but only what it names. */
static void hint_at_stale_data(const struct ofr_replay *replay) {
  const struct offramp_run *run = replay->run;
  for (size_t map = 0; run->bindings && map < run->map_count; map++) {
    const struct ofr_binding *binding = &run->bindings[map];
    struct ofr_range named = ofr_shifted(binding->host, binding->shift);
    const struct ofr_history *history = ofr_history_at(replay->device, named.start);
    char *stale = history ? ofr_find_stale(history, named) : NULL;
    if (!stale || !ofr_is_new_finding(OFR_STALE_DATA, run->region->site, history->name))
      continue;
    struct ofr_element element = ofr_element_at(replay, stale);
    ofr_say("note", run->region->site,
            "%s is stale on the device: the host has changed it; if this region reads it, %s is "
            "missing",
            element.name, ofr_name_of_update(history->site));
    free(element.name);
  }
}

static void start_run(const struct ofr_event *event) {
  if (event->device->kind == OFR_HOST) {
    ofr_count_run(event->device, false);
    return;
  }
  ofr_wait(event->queue, event->site);
  ofr_replay(event);
}

static void end_run(const struct ofr_event *event) {
  struct ofr_replay *replay = event->run->replay;
  if (!replay)
    return;
  const char *why_not = replay->gave_up ?: replay->unrepeatable;
  ofr_count_run(event->device, !why_not);
  ofr_wait(event->queue, event->site);
  if (why_not)
    ofr_note_not_compared(event->site, why_not);
  else
    ofr_compare_results(replay);
  if (replay->gave_up)
    hint_at_stale_data(replay);
  if (replay->gave_up || has_overlays(event->plan))
    assume_anything(event);
  record_all_writes(replay);
  ofr_free_replay(replay);
}

/* Serial code on the host may start threads that have directives of their own. */
static void take_turns(const struct ofr_event *directive) {
  if (directive->is_implicit || directive->device->kind == OFR_HOST)
    return;
  if (!directive->has_ended) {
    pthread_mutex_lock(&turn);
    return;
  }
  ofr_wait_for_directive(directive);
  pthread_mutex_unlock(&turn);
}

static void hear(struct ofr_event *event) {
  if (ofr_self.run)
    return;
  if (1U << event->kind & OFR_DIRECTIVE_BITS)
    take_turns(event);
  else if (event->kind == OFR_EVENT_RUN)
    (event->has_ended ? end_run : start_run)(event);
  else if (!event->has_ended)
    ofr_follow_history(event);
  if (event->kind == OFR_EVENT_FINISH)
    ofr_print_compare_summary();
}

static unsigned wants(void) {
  ofr_compares = ofr_read_compare_options();
  if (!ofr_compares)
    return 0;
  pthread_atfork(NULL, NULL, free_turn);
  return OFR_DIRECTIVE_BITS | OFR_TRANSFER_BITS | OFR_BIT(RUN) | OFR_BIT(CREATE) | OFR_BIT(DELETE) |
         OFR_BIT(LEND) | OFR_BIT(CLOSE) | OFR_BIT(FINISH);
}

const struct ofr_listener ofr_compare_listener = {wants, hear};
