/* The one stream of events that every report is made from.
   SPDX-License-Identifier: MIT */
#ifndef OFFRAMP_REPORT_EVENT_H
#define OFFRAMP_REPORT_EVENT_H

#include "core/support.h"

enum ofr_event_kind { OFR_EVENT_LAUNCH, OFR_EVENT_UPLOAD, OFR_EVENT_DOWNLOAD };

/* TEXT is about the variable NAME, or about the region if that is null.  Both are static. */
struct ofr_reason {
  const char *name, *text;
};

/* Where a region runs when no device is named, and why.  All zeros if one is. */
struct ofr_placement {
  int threads; /* on the host's own data; 0 for the current device */
  struct ofr_reason reason;
};

struct ofr_event {
  enum ofr_event_kind kind;
  struct offramp_site site;
  const struct ofr_backend *backend;
  int device_number;
  int64_t async;
  int64_t groups, lanes, scratchpad_bytes; /* of a launch */
  const char *variable;                    /* of a transfer */
  size_t bytes;
  struct ofr_placement placement; /* of a launch */
};

/* A bit for each kind that someone listens to.  All are set until the first event has read the
   environment. */
extern atomic_uint ofr_heard_events;

static inline bool ofr_heard(enum ofr_event_kind kind) {
  return __builtin_expect(atomic_load_explicit(&ofr_heard_events, memory_order_relaxed) >> kind & 1,
                          0);
}

/* Build the event only if it is heard. */
void ofr_emit(const struct ofr_event *event);

/* The listeners.  Each says once which kinds it wants. */
unsigned ofr_notify_wants(void);
void ofr_notify(const struct ofr_event *event);

#endif
