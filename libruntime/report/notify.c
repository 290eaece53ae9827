/* OFFRAMP_NOTIFY: a line on stderr for each event, in the form that PGI's runtime uses.
   SPDX-License-Identifier: MIT */
#include "report/event.h"
#include "report/message.h"
#include <limits.h>
#include <stdio.h>

enum { NOTIFY_LAUNCHES = 1, NOTIFY_TRANSFERS = 2 };

unsigned ofr_notify_wants(void) {
  int mask = ofr_number_setting("OFFRAMP_NOTIFY", 0, 0, INT_MAX);
  return (mask & NOTIFY_LAUNCHES ? 1U << OFR_EVENT_LAUNCH : 0) |
         (mask & NOTIFY_TRANSFERS ? 1U << OFR_EVENT_UPLOAD | 1U << OFR_EVENT_DOWNLOAD : 0);
}

static int thread_number(void) {
  static atomic_int threads;
  static _Thread_local int number;
  if (!number)
    number = ++threads;
  return number;
}

/* " NAME=VALUE" if WANTED, and else nothing. */
struct field {
  char text[48];
};

static struct field optional(bool wanted, const char *name, int64_t value) {
  struct field field = {""};
  if (wanted)
    snprintf(field.text, sizeof field.text, " %s=%ld", name, (long)value);
  return field;
}

static void print_event(const struct ofr_event *event, const char *verb, const char *noun,
                        const char *details) {
  struct field queue = optional(event->async != OFFRAMP_ASYNC_SYNC, "queue", event->async);
  struct field scratchpad =
      optional(event->scratchpad_bytes > 0, "shared memory", event->scratchpad_bytes);
  struct field threads =
      optional(event->placement.threads > 0, "threads", event->placement.threads);
  struct ofr_reason why = event->placement.reason;
  ofr_print_line("%s %s %s  file=%s function=%s line=%ld device=%d threadid=%d%s %s%s%s%s%s%s%s",
                 verb, event->backend->label, noun, event->site.file, event->site.function,
                 (long)event->site.line, event->device_number, thread_number(), queue.text, details,
                 scratchpad.text, threads.text, why.text ? " why: " : "", why.name ? why.name : "",
                 why.name ? " " : "", why.text ? why.text : "");
}

void ofr_notify(const struct ofr_event *event) {
  long groups = event->groups, lanes = event->lanes;
  if (event->kind == OFR_EVENT_LAUNCH)
    print_event(event, "launch", "kernel",
                ofr_text("num_gangs=%ld num_workers=1 vector_length=%ld grid=%ld block=%ld", groups,
                         lanes, groups, lanes));
  else
    print_event(event, event->kind == OFR_EVENT_UPLOAD ? "upload" : "download", "data",
                ofr_text("variable=%s bytes=%zu", event->variable, event->bytes));
}
