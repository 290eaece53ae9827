/* Pointers inside present data: pointing their device copies at device data, and back.
   SPDX-License-Identifier: MIT */
#include "core/plan.h"
#include <stdlib.h>

static struct ofr_mapping *holder_of(const struct ofr_plan *plan, void **location) {
  struct ofr_mapping *holder = ofr_mapping_at(plan->table, (void *)location);
  return holder && ofr_covers(holder->host, ofr_pointer_range((void *)location)) ? holder : NULL;
}

static struct ofr_attachment *attachment_at(const struct ofr_plan *plan,
                                            const struct ofr_mapping *holder, void **location) {
  return ofr_first_attachment(plan->table, holder, ofr_pointer_range((void *)location));
}

/* The plan may have no reference to the holder, so its use is noted here. */
static void write_pointer(struct ofr_plan *plan, struct ofr_mapping *holder, void **location,
                          void *value) {
  struct ofr_queue *queue = plan->mover.queue;
  ofr_follow_creator(queue, holder, plan->mover.site);
  ofr_write_pointer(&plan->mover, holder, (void *)location, value);
  ofr_note_use(holder, queue, OFR_JUST_NOW);
}

static void attach_in_private_copies(struct ofr_plan *plan, const struct ofr_piece *piece) {
  void *value = piece->base + piece->past_base + piece->shift;
  for (size_t i = 0; i < plan->overlays.count; i++) {
    const struct ofr_overlay *copy = &plan->overlays.at[i];
    if (copy->is_private && ofr_covers(copy->host, ofr_pointer_range((void *)piece->pointer)))
      ofr_upload(plan->mover.queue, (char *)piece->pointer + copy->shift, (void *)&value,
                 sizeof value, true, NULL, plan->mover.site);
  }
}

static void attach(struct ofr_plan *plan, struct ofr_piece *piece) {
  struct ofr_mapping *holder = holder_of(plan, piece->pointer);
  if (!holder)
    return;
  char *value = piece->base + piece->past_base;
  struct ofr_attachment wanted = {(char *)piece->pointer, 1, value, value + piece->shift,
                                  piece->extent.start};
  struct ofr_attachment *attachment = attachment_at(plan, holder, piece->pointer);
  piece->flags |= OFR_ATTACHED;
  if (attachment && attachment->device_value == wanted.device_value) {
    attachment->count++;
    return;
  }
  if (attachment && plan->counter == OFR_FOR_REGION)
    *OFR_APPEND(plan->displaced) = *attachment;
  if (attachment)
    *attachment = wanted;
  else
    ofr_add_attachment(plan->table, holder, &wanted);
  write_pointer(plan, holder, piece->pointer, wanted.device_value);
}

void ofr_attach_pieces(struct ofr_plan *plan) {
  for (size_t i = 0; i < plan->pieces.count; i++) {
    struct ofr_piece *piece = &plan->pieces.at[i];
    if (piece->pointer && (piece->flags & OFR_FOUND) && !(piece->flags & OFFRAMP_MAP_PRIVATE)) {
      attach_in_private_copies(plan, piece);
      attach(plan, piece);
    }
  }
}

static const struct ofr_attachment *displaced_at(const struct ofr_plan *plan, void **location) {
  for (size_t i = 0; i < plan->displaced.count; i++)
    if (plan->displaced.at[i].location == (char *)location)
      return &plan->displaced.at[i];
  return NULL;
}

static void detach(struct ofr_plan *plan, const struct ofr_piece *piece) {
  struct ofr_mapping *holder = holder_of(plan, piece->pointer);
  struct ofr_attachment *attachment = holder ? attachment_at(plan, holder, piece->pointer) : NULL;
  if (!attachment || holder->lifetime == OFR_LEAVING)
    return;
  if (--attachment->count > 0 && !(piece->flags & OFFRAMP_MAP_FINALIZE))
    return;
  const struct ofr_attachment *displaced = displaced_at(plan, piece->pointer);
  if (displaced)
    *attachment = *displaced;
  else
    ofr_delete_attachment(plan->table, holder, attachment);
  write_pointer(plan, holder, piece->pointer,
                displaced ? displaced->device_value : *piece->pointer);
}

void ofr_detach_pieces(struct ofr_plan *plan) {
  for (size_t i = 0; i < plan->pieces.count; i++) {
    const struct ofr_piece *piece = &plan->pieces.at[i];
    bool empty = ofr_bytes(piece->host) == 0 && !(piece->flags & OFFRAMP_MAP_POINTER_ONLY);
    if (plan->counter == OFR_FOR_DIRECTIVE ? piece->pointer && (!empty || ofr_look_up(plan, piece))
                                           : (piece->flags & OFR_ATTACHED) != 0)
      detach(plan, piece);
  }
}

/* A value that is no address in present data has no meaning for the host. */
static void follow_device(struct ofr_plan *plan, struct ofr_attachment *attachment, char *value) {
  const struct ofr_mapping *target = value ? ofr_mapping_of_device(plan->table, value) : NULL;
  if (value && !target)
    return;
  attachment->device_value = value;
  attachment->anchor = attachment->host_value = target ? value - target->shift : NULL;
  ofr_store_pointer(attachment->location, attachment->host_value);
}

static void share_pointers_in(struct ofr_plan *plan, const struct ofr_mapping *holder) {
  struct ofr_range span = {NULL, NULL};
  OFR_EACH_ATTACHMENT (attachment, plan->table, holder) {
    span = (struct ofr_range){span.start ? span.start : attachment->location,
                              attachment->location + sizeof(void *)};
  }
  char *copy = ofr_allocate(ofr_bytes(span));
  ofr_fetch(plan->mover.queue, copy, span.start + holder->shift, ofr_bytes(span), plan->mover.site);
  OFR_EACH_ATTACHMENT (attachment, plan->table, holder) {
    char *value = ofr_load_pointer(copy + (attachment->location - span.start));
    if (value != attachment->device_value)
      follow_device(plan, (struct ofr_attachment *)attachment, value);
  }
  free(copy);
  ofr_report_mapping(OFR_EVENT_LEND, plan->mover.queue, holder, plan->mover.site);
}

void ofr_share_pointers(struct ofr_plan *plan) {
  for (size_t i = 0; i < plan->holds.count; i++)
    if (plan->holds.at[i]->attachments > 0)
      share_pointers_in(plan, plan->holds.at[i]);
}

/* Whether the device's copy of a pointer leads somewhere that the host's does not: it was attached
   before the host's changed, or the program has stored a device address there itself. */
static bool goes_its_own_way(struct ofr_plan *plan, void **location) {
  const struct ofr_mapping *holder = holder_of(plan, location);
  if (!holder)
    return false;
  const struct ofr_attachment *attachment = attachment_at(plan, holder, location);
  if (attachment)
    return attachment->host_value != *location && ofr_mapping_at(plan->table, attachment->anchor);

  struct ofr_queue *queue = plan->mover.queue;
  void *value = NULL;
  ofr_follow_creator(queue, holder, plan->mover.site);
  ofr_fetch(queue, (void *)&value, (char *)location + holder->shift, sizeof value,
            plan->mover.site);
  return ofr_is_device_address(queue->device, value);
}

bool ofr_add_member(struct ofr_plan *plan, const char *name, void **location,
                    struct ofr_range target, int64_t flags) {
  if (!*location || goes_its_own_way(plan, location))
    return false;
  *OFR_APPEND(plan->pieces) =
      (struct ofr_piece){name, *location, target, location, .flags = flags | OFFRAMP_MAP_IMPLICIT};
  return true;
}
