/* What has been written to each byte of present data, and what the host had there at the time.
   SPDX-License-Identifier: MIT */
#include "report/compare/compare.h"
#include "report/lasting.h"
#include "report/message.h"
#include <stdlib.h>
#include <string.h>

/* Guards the trees.  Their records are used in turns, as their mappings are. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct ofr_tree histories[OFR_KINDS][OFR_DEVICES_OF_A_KIND];

struct ofr_history *ofr_history_above(const struct ofr_device *device, const void *address) {
  pthread_mutex_lock(&lock);
  struct ofr_history *history = ofr_tree_above(&histories[device->kind][device->number], address);
  pthread_mutex_unlock(&lock);
  return history;
}

struct ofr_history *ofr_history_at(const struct ofr_device *device, const void *address) {
  struct ofr_history *history = ofr_history_above(device, address);
  return history && ofr_holds(history->range, address) ? history : NULL;
}

void ofr_forget_history(struct ofr_history *history) {
  for (size_t i = 0; !history->is_forgotten && i < ofr_bytes(history->range); i++)
    if (history->states[i] != OFR_MIRRORED)
      history->states[i] = OFR_UNKNOWN;
  history->is_forgotten = history->is_used = true;
}

/* A piece in which the device has changed anything is passed over. */
char *ofr_find_stale(const struct ofr_history *history, struct ofr_range range) {
  enum { PIECE_BYTES = 4096 };
  char host[PIECE_BYTES], device[PIECE_BYTES];
  range = ofr_common(range, history->range);
  for (char *at = range.start; history->host && at < range.end; at += PIECE_BYTES) {
    size_t bytes = OFR_MIN((size_t)(range.end - at), PIECE_BYTES);
    size_t offset = (size_t)(at - history->range.start), first = 0;
    const char *seen = history->seen + offset;
    if (!ofr_read_carefully(host, history->host + offset, bytes) || !memcmp(host, seen, bytes))
      continue;
    while (first < bytes &&
           (host[first] == seen[first] || history->states[offset + first] != OFR_MIRRORED))
      first++;
    if (first == bytes)
      continue;
    ofr_fetch(ofr_own_queue(history->device), device, at, bytes, history->site);
    if (!memcmp(device, seen, bytes))
      return at + first;
  }
  return NULL;
}

/* ---- Creation and deletion ---- */

/* acc_map_data gives a second name to memory that has a history already, or that is not ours. */
static void start_history(const struct ofr_event *event) {
  struct ofr_device *device = event->device;
  struct ofr_range range = ofr_range_of(event->address, event->bytes);
  const struct ofr_history *next = ofr_history_above(device, range.start);
  if ((next && ofr_overlap(next->range, range)) || !ofr_pool_find(device, range.start))
    return;
  struct ofr_history history = {device,
                                range,
                                event->host,
                                ofr_lasting_text(event->variable ? event->variable : "the data"),
                                ofr_lasting_site(event->site),
                                ofr_allocate(event->bytes),
                                .seen = event->host ? ofr_allocate(event->bytes) : NULL,
                                .blank = ofr_is_offload(event->site) ? 0 : (char)OFR_POISON};
  pthread_mutex_lock(&lock);
  ofr_tree_put(&histories[device->kind][device->number], range.end,
               ofr_duplicate(&history, sizeof history));
  pthread_mutex_unlock(&lock);
}

/* The host's own reads cannot be seen, so this may be what the program means. */
static void check_results_are_used(const struct ofr_history *history) {
  if (history->writer && history->host && !history->is_used &&
      ofr_is_new_finding(OFR_LOST_RESULT, history->writer, history->name))
    ofr_say("note", history->writer,
            "what this writes to %s never reaches the host or another region; is %s missing?",
            history->origin.name ? history->origin.name : history->name,
            ofr_is_offload(history->site) ? "an out clause" : "an update self or a copyout");
}

static void end_history(struct ofr_history *history) {
  check_results_are_used(history);
  pthread_mutex_lock(&lock);
  ofr_tree_remove(&histories[history->device->kind][history->device->number], history->range.end);
  pthread_mutex_unlock(&lock);
  free(history->origin.name);
  free(history->states);
  free(history->seen);
  free(history);
}

static void end_histories(const struct ofr_device *device) {
  for (struct ofr_history *history; (history = ofr_history_above(device, NULL));)
    end_history(history);
}

/* ---- Transfers ---- */

static bool is_unwritten(const struct ofr_history *history, struct ofr_range range) {
  for (ptrdiff_t i = range.start - history->range.start; i < range.end - history->range.start; i++)
    if (history->states[i] != OFR_UNWRITTEN || history->seen[i] != history->blank)
      return false;
  return true;
}

/* The first element in PART that was never written, or one with no name.  Padding need not be. */
static struct ofr_element find_unwritten(const struct ofr_history *history, struct ofr_range part) {
  if (!history->origin.name) {
    bool is_blank = is_unwritten(history, part);
    return (struct ofr_element){.name = is_blank ? ofr_copy_text(history->name) : NULL};
  }
  /* Naming a byte is slow, so after much padding only samples are named. */
  enum { MOST_NAMED_BYTES = 4096, SAMPLE_DISTANCE = 61 };
  int64_t named = 0;
  for (char *at = part.start; at < part.end; at += named < MOST_NAMED_BYTES ? 1 : SAMPLE_DISTANCE) {
    if (!is_unwritten(history, ofr_range_of(at, 1)))
      continue;
    struct ofr_element element = ofr_element_from(&history->origin, at);
    if (element.type != '?' && ofr_covers(part, element.range) &&
        is_unwritten(history, element.range))
      return element;
    free(element.name);
    named++;
  }
  return (struct ofr_element){0};
}

static void check_download(const struct ofr_history *history, struct ofr_range part,
                           const struct ofr_event *event) {
  struct ofr_element element = find_unwritten(history, part);
  const struct offramp_site *site = event->site->line ? event->site : history->site;
  if (element.name && ofr_is_new_finding(OFR_UNWRITTEN_DOWNLOAD, site, history->name))
    ofr_report_finding(site,
                       "%s is copied out, but was never written on the device, so the host's value "
                       "is lost: %s, for %s",
                       element.name,
                       ofr_is_offload(site) ? "use inout, not out"
                                            : "use copy, not copyout or create",
                       history->name);
  free(element.name);
}

/* The host's bytes have yet to arrive, so the device's are read. */
static void follow_download(struct ofr_history *history, struct ofr_range part,
                            const struct ofr_event *event) {
  ptrdiff_t offset = part.start - history->range.start;
  ofr_wait(event->queue, event->site);
  ofr_fetch(ofr_own_queue(event->device), history->seen + offset, part.start, ofr_bytes(part),
            event->site);
  check_download(history, part, event);
  for (ptrdiff_t i = offset; i < part.end - history->range.start; i++)
    if (history->states[i] != OFR_UNWRITTEN || history->seen[i] != history->blank)
      history->states[i] = OFR_MIRRORED;
}

static void follow_transfer(struct ofr_history *history, const struct ofr_event *event) {
  struct ofr_range part = ofr_common(history->range, ofr_range_of(event->address, event->bytes));
  ptrdiff_t offset = part.start - history->range.start;
  history->is_forgotten = false;
  bool is_own_copy =
      history->host && event->host - event->address == history->host - history->range.start;
  if (event->kind == OFR_EVENT_DOWNLOAD) {
    history->is_used = true;
    if (is_own_copy)
      follow_download(history, part, event);
    return;
  }
  history->was_uploaded = true;
  if (is_own_copy)
    memcpy(history->seen + offset, history->host + offset, ofr_bytes(part));
  memset(history->states + offset, is_own_copy ? OFR_MIRRORED : OFR_UNKNOWN, ofr_bytes(part));
}

void ofr_follow_history(const struct ofr_event *event) {
  struct ofr_history *history =
      event->address ? ofr_history_at(event->device, event->address) : NULL;
  switch (event->kind) {
  case OFR_EVENT_CREATE:
    return start_history(event);
  case OFR_EVENT_DELETE:
    if (history && history->host == event->host)
      end_history(history);
    return;
  case OFR_EVENT_CLOSE:
    return end_histories(event->device);
  case OFR_EVENT_FINISH:
    for (struct ofr_device *device = NULL; (device = ofr_next_device(device));)
      for (history = ofr_history_above(device, NULL); history;
           history = ofr_history_above(device, history->range.end))
        check_results_are_used(history);
    return;
  case OFR_EVENT_LEND:
    if (history && event->site->construct != OFFRAMP_CONSTRUCT_API)
      ofr_forget_history(history);
    else if (history)
      history->is_used = true;
    return;
  default:
    for (; history && history->range.start < event->address + event->bytes;
         history = ofr_history_above(event->device, history->range.end))
      follow_transfer(history, event);
  }
}
