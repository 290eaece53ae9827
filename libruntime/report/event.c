/* The one stream of events that every report is made from.
   SPDX-License-Identifier: MIT */
#include "report/event.h"
#include "core/devices.h"
#include "report/message.h"
#include <stdio.h>

/* Each hears an event in this order. */
static const struct ofr_listener *const listeners[] = {
    &ofr_notify_listener,  &ofr_callback_listener,    &ofr_nvtx_listener,    &ofr_trace_listener,
    &ofr_profile_listener, &ofr_synchronous_listener, &ofr_compare_listener,
};

static atomic_uint wanted[OFR_COUNT(listeners)];
static atomic_bool has_asked;
static bool is_inherited;
atomic_uint ofr_heard_events = ~0U;

static _Thread_local struct ofr_event *current_span;
static _Thread_local bool is_in_listener;

/* A launch is timed on the path that reports it. */
static unsigned all_wanted(void) {
  unsigned kinds = 0;
  for (size_t i = 0; i < OFR_COUNT(listeners); i++)
    kinds |= wanted[i];
  return kinds | (kinds & OFR_BIT(WORKED) ? OFR_BIT(LAUNCH) : 0);
}

static void note_fork(void) {
  is_inherited = true;
}

bool ofr_are_reports_inherited(void) {
  return is_inherited;
}

static void ask_listeners(void) {
  pthread_atfork(NULL, NULL, note_fork);
  is_in_listener = true;
  for (size_t i = 0; i < OFR_COUNT(listeners); i++)
    wanted[i] |= listeners[i]->wants();
  is_in_listener = false;
  ofr_heard_events = all_wanted();
  has_asked = true;
  /* For a listener that has started meanwhile. */
  ofr_heard_events |= all_wanted();
}

void ofr_start_listening(const struct ofr_listener *listener, unsigned kinds) {
  for (size_t i = 0; i < OFR_COUNT(listeners); i++)
    if (listeners[i] == listener)
      wanted[i] |= kinds;
  ofr_heard_events |= kinds;
}

bool ofr_is_wanted(enum ofr_event_kind kind) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (is_in_listener)
    return false;
  pthread_once(&once, ask_listeners);
  return ofr_heard(kind);
}

static void tell(struct ofr_event *event) {
  if (!event->listeners)
    return;
  is_in_listener = true;
  for (size_t i = 0; i < OFR_COUNT(listeners); i++)
    if (event->listeners >> i & 1)
      listeners[i]->hear(event);
  is_in_listener = false;
}

void ofr_emit(struct ofr_event *moment) {
  if (!ofr_is_wanted(moment->kind))
    return;
  for (size_t i = 0; i < OFR_COUNT(listeners); i++)
    moment->listeners |= (wanted[i] >> moment->kind & 1) << i;
  if (!moment->device && moment->queue)
    moment->device = moment->queue->device;
  if (!moment->site)
    moment->site = &ofr_runtime_site;
  if (!moment->line)
    moment->line = moment->site->line;
  if (!moment->start)
    moment->start = moment->end = ofr_now();
  moment->parent = current_span;
  tell(moment);
}

void ofr_emit_error(int code, const struct offramp_site *site, const char *message) {
  static atomic_bool has_failed;
  if (atomic_exchange(&has_failed, true))
    return;
  is_in_listener &= !has_asked;
  OFR_MOMENT(OFR_EVENT_ERROR, site, .device = current_span ? current_span->device : NULL,
             .message = message, .code = code);
}

struct ofr_event *ofr_begin(struct ofr_event *span) {
  ofr_emit(span);
  if (span->listeners)
    current_span = span;
  return span;
}

void ofr_end(struct ofr_event *span) {
  if (!span->listeners)
    return;
  current_span = span->parent;
  span->has_ended = true;
  span->end = ofr_now();
  tell(span);
}

/* This runs after the destructors of everything that was linked with the library. */
__attribute__((destructor)) static void finish(void) {
  if (!has_asked || !ofr_heard(OFR_EVENT_FINISH))
    return;
  fflush(stdout);
  ofr_emit(&(struct ofr_event){.kind = OFR_EVENT_FINISH});
}

const struct ofr_event *ofr_current_span(void) {
  return current_span;
}

int ofr_thread_number(void) {
  static atomic_int threads;
  static _Thread_local int number;
  if (!number)
    number = ++threads;
  return number;
}
