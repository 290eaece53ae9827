/* What events and directives are called in timelines and profiles.
   SPDX-License-Identifier: MIT */
#include "report/title.h"
#include "core/devices.h"
#include <stdio.h>
#include <string.h>

const char *ofr_construct_name(const struct offramp_site *site) {
  static const char *const names[] = {[OFFRAMP_CONSTRUCT_PARALLEL] = "parallel",
                                      [OFFRAMP_CONSTRUCT_KERNELS] = "kernels",
                                      [OFFRAMP_CONSTRUCT_SERIAL] = "serial",
                                      [OFFRAMP_CONSTRUCT_DATA] = "data",
                                      [OFFRAMP_CONSTRUCT_ENTER_DATA] = "enter data",
                                      [OFFRAMP_CONSTRUCT_EXIT_DATA] = "exit data",
                                      [OFFRAMP_CONSTRUCT_HOST_DATA] = "host_data",
                                      [OFFRAMP_CONSTRUCT_DECLARE] = "declare",
                                      [OFFRAMP_CONSTRUCT_INIT] = "init",
                                      [OFFRAMP_CONSTRUCT_SHUTDOWN] = "shutdown",
                                      [OFFRAMP_CONSTRUCT_SET] = "set",
                                      [OFFRAMP_CONSTRUCT_UPDATE] = "update",
                                      [OFFRAMP_CONSTRUCT_WAIT] = "wait",
                                      [OFFRAMP_CONSTRUCT_OFFLOAD] = "offload",
                                      [OFFRAMP_CONSTRUCT_OFFLOAD_TRANSFER] = "offload_transfer"};
  return site->construct == OFFRAMP_CONSTRUCT_API ? site->function : names[site->construct];
}

static const char *at_place(const char *what, const struct ofr_event *event) {
  if (!event->line)
    return ofr_text("%s", what);
  return ofr_text("%s %s:%ld", what, basename(event->site->file), (long)event->line);
}

static const char *of_directive(const struct ofr_event *event) {
  if (event->is_implicit)
    return event->kind == OFR_EVENT_ENTER ? "data in" : "data out";
  bool ends_construct =
      event->kind == OFR_EVENT_EXIT && (event->site->construct == OFFRAMP_CONSTRUCT_DATA ||
                                        event->site->construct == OFFRAMP_CONSTRUCT_DECLARE);
  return at_place(ends_construct ? "end data" : ofr_construct_name(event->site), event);
}

const char *ofr_title(const struct ofr_event *event) {
  bool is_work = event->kind == OFR_EVENT_WORKED;
  const char *data = event->variable ? event->variable : "(small data)";
  switch (is_work ? event->work : event->kind) {
  case OFR_EVENT_OPEN:
  case OFR_EVENT_CLOSE:
    return ofr_text("%s %s device %d", event->kind == OFR_EVENT_OPEN ? "open" : "close",
                    event->device->backend->name, event->device->number);
  case OFR_EVENT_LAUNCH:
    return at_place(is_work ? "kernel" : "launch", event);
  case OFR_EVENT_UPLOAD:
    return ofr_text("upload %s", data);
  case OFR_EVENT_DOWNLOAD:
    return ofr_text("download %s", data);
  case OFR_EVENT_WAIT:
    if (!ofr_is_async(event->queue))
      return "wait";
    return ofr_text("wait for queue %ld", (long)ofr_async_number(event->queue));
  default:
    return of_directive(event);
  }
}

const char *ofr_device_title(const struct ofr_device *device) {
  struct ofr_description description = {0};
  device->backend->describe(device->number, &description);
  return ofr_text("%s device %d (%s)", device->backend->name, device->number, description.name);
}

struct ofr_numeral ofr_grouped(int64_t number) {
  char digits[24];
  int count = snprintf(digits, sizeof digits, "%ld", (long)OFR_MAX(number, 0));
  struct ofr_numeral numeral = {""};
  for (int i = 0, at = 0; i < count; i++) {
    if (i > 0 && (count - i) % 3 == 0)
      numeral.text[at++] = ',';
    numeral.text[at++] = digits[i];
  }
  return numeral;
}
