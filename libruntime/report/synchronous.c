/* OFFRAMP_SYNCHRONOUS: the host waits for each kernel and each directive, async or not.
   SPDX-License-Identifier: MIT

   So a fault is reported where it happens, and a missing `wait` no longer matters. */
#include "core/queue.h"
#include "report/event.h"
#include "report/settings.h"

static unsigned wants(void) {
  return ofr_report_setting("SYNCHRONOUS") ? OFR_DIRECTIVE_BITS | OFR_BIT(LAUNCH) : 0;
}

/* A LEO directive uses several queues. */
void ofr_wait_for_directive(const struct ofr_event *directive) {
  ofr_wait(directive->queue, directive->site);
  if (ofr_is_offload(directive->site))
    ofr_wait_for_device(directive->device, directive->site);
}

static void hear(struct ofr_event *event) {
  if (!event->has_ended)
    return;
  if (event->kernel)
    ofr_wait(event->queue, event->site);
  else if (event->kind != OFR_EVENT_LAUNCH && !event->is_implicit)
    ofr_wait_for_directive(event);
}

const struct ofr_listener ofr_synchronous_listener = {wants, hear};
