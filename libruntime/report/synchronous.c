/* OFFRAMP_SYNCHRONOUS: the host waits for each kernel and each directive, async or not.
   SPDX-License-Identifier: MIT

   So a fault is reported where it happens, and a missing `wait` no longer matters. */
#include "core/queue.h"
#include "report/event.h"
#include "report/settings.h"

static unsigned wants(void) {
  return ofr_report_setting("SYNCHRONOUS") ? OFR_DIRECTIVE_BITS | OFR_BIT(LAUNCH) : 0;
}

static void hear(struct ofr_event *event) {
  if (event->has_ended && (event->kind != OFR_EVENT_LAUNCH || event->kernel))
    ofr_wait(event->queue, event->site);
}

const struct ofr_listener ofr_synchronous_listener = {wants, hear};
