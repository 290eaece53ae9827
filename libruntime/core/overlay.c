/* Device memory that one region uses in place of the present data.
   SPDX-License-Identifier: MIT

   A region reaches a range through one address, so the range must lie in one piece on the device.
   When it is spread over several mappings they are gathered into an overlay, and what the region
   may have written is scattered back.  A private copy is an overlay that comes from the host and
   goes nowhere. */
#include "core/plan.h"

ptrdiff_t ofr_add_overlay(struct ofr_plan *plan, const struct ofr_group *group) {
  struct ofr_overlay *overlay = OFR_APPEND(plan->overlays);
  *overlay = ofr_take_memory_for(plan, group->host, plan->order.at[group->first]->name);
  return overlay->shift;
}

void ofr_add_private_copy(struct ofr_plan *plan, struct ofr_piece *piece) {
  if (ofr_bytes(piece->host) == 0)
    return;
  struct ofr_queue *queue = plan->mover.queue;
  struct ofr_overlay *copy = OFR_APPEND(plan->overlays);
  *copy = ofr_take_memory_for(plan, piece->host, piece->name);
  copy->is_private = true;
  piece->flags |= OFR_FOUND;
  piece->shift = copy->shift;
  piece->extent = piece->host;
  ofr_upload(queue, piece->host.start + copy->shift, piece->host.start, ofr_bytes(piece->host),
             ofr_is_async(queue), piece->name, plan->mover.site);
}

static void exchange(struct ofr_plan *plan, const struct ofr_overlay *overlay,
                     struct ofr_range range, bool inward) {
  OFR_EACH_MAPPING (mapping, plan->table, range) {
    struct ofr_range part = ofr_common(mapping->host, range);
    char *inside = part.start + overlay->shift, *outside = part.start + mapping->shift;
    ofr_copy(plan->mover.queue, inward ? inside : outside, inward ? outside : inside,
             ofr_bytes(part), plan->mover.site);
  }
}

void ofr_gather_overlays(struct ofr_plan *plan) {
  for (size_t i = 0; i < plan->overlays.count; i++)
    if (!plan->overlays.at[i].is_private)
      exchange(plan, &plan->overlays.at[i], plan->overlays.at[i].host, true);
}

/* A clause says how data moves, not how the region uses it, so only inference can rule writes out.
   That holds for a pointer with no extent that was found in the overlay, too. */
static bool may_write(const struct ofr_piece *piece, const struct ofr_overlay *overlay) {
  return (piece->flags & OFR_FOUND) && piece->shift == overlay->shift &&
         (!(piece->flags & OFR_INFERRED) || (piece->flags & OFFRAMP_MAP_FROM));
}

void ofr_scatter_overlays(struct ofr_plan *plan) {
  for (size_t i = 0; i < plan->overlays.count; i++) {
    const struct ofr_overlay *overlay = &plan->overlays.at[i];
    for (size_t k = 0; !overlay->is_private && k < plan->pieces.count; k++)
      if (may_write(&plan->pieces.at[k], overlay))
        exchange(plan, overlay, ofr_common(plan->pieces.at[k].extent, overlay->host), false);
    ofr_retire_block(plan->mover.queue, overlay->block, plan->mover.site);
  }
}
