/* The one stream of events that every report is made from.
   SPDX-License-Identifier: MIT */
#include "report/event.h"

static const struct {
  unsigned (*wants)(void);
  void (*hear)(const struct ofr_event *event);
} listeners[] = {{ofr_notify_wants, ofr_notify}};

static unsigned wanted[OFR_COUNT(listeners)];
atomic_uint ofr_heard_events = ~0U;

static void ask_listeners(void) {
  unsigned heard = 0;
  for (size_t i = 0; i < OFR_COUNT(listeners); i++) {
    wanted[i] = listeners[i].wants();
    heard |= wanted[i];
  }
  ofr_heard_events = heard;
}

void ofr_emit(const struct ofr_event *event) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, ask_listeners);
  for (size_t i = 0; i < OFR_COUNT(listeners); i++)
    if (wanted[i] >> event->kind & 1)
      listeners[i].hear(event);
}
