/* The small new data of one construct shares a block, and goes up in one copy.
   SPDX-License-Identifier: MIT

   A copy costs a GPU about 2 microseconds however few its bytes are.  The mover writes first
   uploads into an image of the block, so nothing else may write there until that is sent. */
#include "core/plan.h"
#include <stdlib.h>
#include <string.h>

enum { SLOT_ALIGNMENT = 64 };

static size_t slot_bytes(const struct ofr_plan *plan, struct ofr_range host) {
  return OFR_ROUND_UP(ofr_kept_offset(plan, host) + ofr_bytes(host), SLOT_ALIGNMENT);
}

/* Constants would keep the whole block for ever. */
static bool may_pack(const struct ofr_plan *plan, const struct ofr_group *group) {
  if (ofr_bytes(group->host) > OFR_PART_BYTES || plan->mover.queue->device->pool.is_exact)
    return false;
  for (size_t i = group->first; i < group->last; i++)
    if (plan->order.at[i]->flags & (OFFRAMP_MAP_ZERO | OFFRAMP_MAP_CONSTANT))
      return false;
  return !ofr_first_mapping(plan->table, group->host);
}

/* Makes room for GROUP and those after it, if there are any. */
static bool start_pack(struct ofr_plan *plan, struct ofr_group group) {
  const char *name = plan->order.at[group.first]->name;
  size_t alone = slot_bytes(plan, group.host), bytes = alone;
  while (bytes < OFR_SPAN_BYTES && ofr_next_group(plan, &group))
    if (may_pack(plan, &group))
      bytes += slot_bytes(plan, group.host);
  if (bytes == alone)
    return false;
  ofr_send_pack(plan);
  struct ofr_mover *mover = &plan->mover;
  mover->pack = (struct ofr_pack){.block = ofr_take_block(mover->queue, bytes, name, mover->site),
                                  .image = memset(ofr_resize(NULL, bytes, 1), OFR_POISON, bytes),
                                  .room = bytes};
  return true;
}

/* Only structured data is sure to leave together. */
bool ofr_pack_group(struct ofr_plan *plan, const struct ofr_group *group) {
  struct ofr_pack *pack = &plan->mover.pack;
  bool structured = plan->counter == OFR_FOR_REGION || plan->counter == OFR_FOR_CONSTRUCT;
  if (!structured || !may_pack(plan, group) ||
      !ofr_follow_downloads(plan->mover.queue, group->host, plan->mover.site))
    return false;
  size_t bytes = slot_bytes(plan, group->host);
  if ((!pack->block || pack->used + bytes > pack->room) && !start_pack(plan, *group))
    return false;
  char *address = pack->block->address + pack->used + ofr_kept_offset(plan, group->host);
  plan->cluster =
      (struct ofr_overlay){pack->block, group->host, .shift = address - group->host.start};
  pack->used += bytes;
  return true;
}

void ofr_send_pack(struct ofr_plan *plan) {
  struct ofr_mover *mover = &plan->mover;
  struct ofr_pack *pack = &mover->pack;
  if (!pack->block)
    return;
  ofr_flush(mover);
  if (pack->filled > 0)
    ofr_upload(mover->queue, pack->block->address, pack->image, pack->filled, true, NULL,
               mover->site);
  free(pack->image);
  pack->block = NULL;
}
