/* OFFRAMP_NOTIFY: a line on stderr for each event, in the form that PGI's runtime uses.
   SPDX-License-Identifier: MIT */
#include "core/run.h"
#include "report/message.h"
#include "report/settings.h"
#include <stdio.h>

static unsigned wants(void) {
  static const unsigned bits_of_mask[] = {OFR_BIT(LAUNCH), OFR_TRANSFER_BITS, OFR_DIRECTIVE_BITS,
                                          OFR_BIT(WAIT), OFR_MEMORY_BITS};
  int mask = ofr_report_setting("NOTIFY");
  unsigned kinds = 0;
  for (size_t bit = 0; bit < OFR_COUNT(bits_of_mask); bit++)
    kinds |= mask >> bit & 1 ? bits_of_mask[bit] : 0;
  return kinds;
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

static struct field queue_of(const struct ofr_event *event) {
  int64_t async = event->queue ? ofr_async_number(event->queue) : OFFRAMP_ASYNC_SYNC;
  return optional(async != OFFRAMP_ASYNC_SYNC, "queue", async);
}

/* From ofr_text. */
static const char *place_of(const struct ofr_event *event) {
  return ofr_text("file=%s function=%s line=%ld device=%d threadid=%d%s", event->site->file,
                  event->site->function, (long)event->line, event->device->number,
                  ofr_thread_number(), queue_of(event).text);
}

static void print_launch(const struct ofr_event *event) {
  long groups = event->groups, lanes = event->lanes;
  struct ofr_placement placement = event->run->placement;
  struct ofr_reason why = placement.reason;
  ofr_print_line(
      "launch %s kernel  %s num_gangs=%ld num_workers=1 vector_length=%ld grid=%ld "
      "block=%ld%s%s%s%s%s%s",
      event->device->backend->label, place_of(event), groups, lanes, groups, lanes,
      optional(event->scratchpad_bytes > 0, "shared memory", event->scratchpad_bytes).text,
      optional(placement.threads > 0, "threads", placement.threads).text, why.text ? " why: " : "",
      why.name ? why.name : "", why.name ? " " : "", why.text ? why.text : "");
}

static void print_transfer(const struct ofr_event *event, const char *verb) {
  ofr_print_line("%s %s data  %s variable=%s bytes=%zu", verb, event->device->backend->label,
                 place_of(event), event->variable, event->bytes);
}

static void print_directive(const struct ofr_event *event, const char *name, const char *noun) {
  if (event->has_ended)
    ofr_print_line("Leave %s %s %s:%ld device=%d threadid=%d%s", name, event->site->file,
                   event->site->function, (long)event->line, event->device->number,
                   ofr_thread_number(), queue_of(event).text);
  else
    ofr_print_line("Enter %s %s %s", name, noun, place_of(event));
}

static void print_wait(const struct ofr_event *event) {
  ofr_print_line("%s wait  %s%s", event->is_implicit ? "Implicit" : "Explicit", place_of(event),
                 ofr_is_async(event->queue) ? "" : " queue=acc_async_sync");
}

static void print_memory(const struct ofr_event *event, const char *verb) {
  ofr_print_line("%-6s %s data  devaddr=%p bytes=%zu %s%s%s", verb, event->device->backend->label,
                 (void *)event->address, event->bytes, place_of(event),
                 event->variable ? " variable=" : "", event->variable ? event->variable : "");
}

static void hear(struct ofr_event *event) {
  switch (event->kind) {
  case OFR_EVENT_LAUNCH:
    /* A GPU's launch may change its lanes, and one on host threads may never end. */
    if (event->has_ended == (event->kernel != NULL))
      print_launch(event);
    return;
  case OFR_EVENT_UPLOAD:
  case OFR_EVENT_DOWNLOAD:
    if (!event->has_ended)
      print_transfer(event, event->kind == OFR_EVENT_UPLOAD ? "upload" : "download");
    return;
  case OFR_EVENT_WAIT:
    if (!event->has_ended)
      print_wait(event);
    return;
  case OFR_EVENT_COMPUTE:
    return print_directive(event, "compute", "region");
  case OFR_EVENT_ENTER:
    return print_directive(event, "enter data", "construct");
  case OFR_EVENT_EXIT:
    return print_directive(event, "exit data", "construct");
  case OFR_EVENT_UPDATE:
    return print_directive(event, "update", "construct");
  case OFR_EVENT_CREATE:
    return print_memory(event, "create");
  case OFR_EVENT_DELETE:
    return print_memory(event, "delete");
  default:
    return print_memory(event, event->kind == OFR_EVENT_ALLOCATE ? "alloc" : "free");
  }
}

const struct ofr_listener ofr_notify_listener = {wants, hear};
