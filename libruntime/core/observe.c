/* Whether the program could tell that a region ran on the host's own data, and not on its device.
   SPDX-License-Identifier: MIT */
#include "core/estimate.h"

static const struct ofr_reason none;

static struct ofr_reason reason(const char *name, const char *text) {
  return (struct ofr_reason){name, text};
}

struct ofr_reason ofr_asks_for_device(const struct offramp_region *region,
                                      const struct offramp_directive *directive) {
  if (region->flags & OFFRAMP_REGION_OBSERVES)
    return reason(NULL, "its code can tell where it runs");
  if (directive->async != OFFRAMP_ASYNC_SYNC || directive->wait_count != 0)
    return reason(NULL, "it uses a queue");
  for (int64_t i = 0; i < directive->map_count; i++) {
    const struct offramp_map *map = &directive->maps[i];
    if (map->flags & (OFFRAMP_MAP_PRESENT | OFFRAMP_MAP_IF_PRESENT | OFFRAMP_MAP_POINTER_ONLY |
                      OFFRAMP_MAP_ZERO))
      return reason(map->name, "has a clause that needs the device");
    if (!ofr_has_valid_length(map))
      return reason(map->name, "has a wrong length");
  }
  return none;
}

/* ---- Data that is on the device already ---- */

static bool has_async_queues(const struct ofr_device *device) {
  for (const struct ofr_queue *queue = device->queues.newest; queue; queue = queue->next)
    if (ofr_is_async(queue) || queue->exposed)
      return true;
  return false;
}

/* A copy of constants is as good as they are. */
static struct ofr_reason find_present(const struct ofr_plan *plan) {
  for (size_t i = 0; i < plan->pieces.count; i++) {
    const struct ofr_piece *piece = &plan->pieces.at[i];
    if (piece->base && !(piece->flags & OFFRAMP_MAP_CONSTANT) && ofr_look_up(plan, piece))
      return reason(piece->name, "is present");
  }
  for (size_t i = 0; i < plan->pieces.count; i++) {
    const struct ofr_piece *piece = &plan->pieces.at[i];
    if (piece->base && ofr_is_device_address(plan->mover.queue->device, piece->host.start))
      return reason(piece->name, "is in device memory");
  }
  return none;
}

struct ofr_reason ofr_has_data_on(struct ofr_device *device, const struct offramp_region *region,
                                  const struct offramp_directive *directive, const void *record) {
  struct offramp_run run = {region, ofr_own_queue(device), .device = device};
  struct ofr_plan plan;
  ofr_start_plan(&plan, OFR_FOR_REGION, run.queue, directive->site);
  ofr_add_maps(&plan, directive->maps, directive->map_count);
  pthread_mutex_lock(&plan.table->lock);
  struct ofr_reason found = find_present(&plan);
  if (!found.text && (region->flags & OFFRAMP_REGION_LOADS_POINTERS))
    found = reason(NULL, "it follows pointers that may lead to the device");
  if (!found.text && has_async_queues(device))
    found = reason(NULL, "queued work may use its data");
  if (!found.text) {
    /* Subscripts may reach present data that a pointer itself is not in. */
    ofr_plan_region(&run, &plan, directive, record);
    found = find_present(&plan);
  }
  pthread_mutex_unlock(&plan.table->lock);
  ofr_finish_plan(&plan);
  return found;
}

/* ---- Clauses that do not copy what the region uses ---- */

/* A variable may be in several clauses, but is reached through one map.  And a pointer with no
   section uses the one that it points into. */
static bool may_reach(const struct offramp_map *from, const struct offramp_map *to) {
  if (from->base == to->base)
    return !ofr_covers(ofr_section(from), ofr_section(to));
  return ofr_bytes(ofr_section(from)) == 0 && ofr_holds(ofr_section(to), from->base);
}

static int64_t direction_of(const struct ofr_estimate *estimate, const struct ofr_map_use *use) {
  int64_t direction = use->direction | estimate->other_direction;
  for (size_t i = 0; i < estimate->uses.count; i++)
    if (may_reach(estimate->uses.at[i].map, use->map))
      direction |= estimate->uses.at[i].direction;
  return direction;
}

/* Whether the region's writes through other maps may land in the section of USE. */
static bool is_written_by_another(const struct ofr_estimate *estimate,
                                  const struct ofr_map_use *use) {
  for (size_t i = 0; i < estimate->uses.count; i++) {
    const struct ofr_map_use *other = &estimate->uses.at[i];
    struct ofr_range section = ofr_section(other->map);
    if (other != use && (other->direction & OFFRAMP_MAP_FROM) &&
        (ofr_bytes(section) == 0 || ofr_overlap(section, ofr_section(use->map))))
      return true;
  }
  return false;
}

static const char *difference(const struct ofr_estimate *estimate, const struct ofr_map_use *use) {
  int64_t flags = use->map->flags, direction = direction_of(estimate, use);
  struct ofr_range section = ofr_section(use->map);
  if (flags & OFFRAMP_MAP_PRIVATE)
    return (direction & OFFRAMP_MAP_FROM) || is_written_by_another(estimate, use)
               ? "is firstprivate, and may be written"
               : NULL;
  if ((flags & (OFFRAMP_MAP_IMPLICIT | OFFRAMP_MAP_CONSTANT)) || ofr_bytes(section) == 0)
    return NULL;
  if (direction & ~flags & OFFRAMP_MAP_FROM)
    return "may be written, and is not copied out";
  if (direction & ~flags & OFFRAMP_MAP_TO)
    return "may be read, and is not copied in";
  if ((flags & OFFRAMP_MAP_FROM) && !(flags & OFFRAMP_MAP_TO) && !ofr_covers(use->filled, section))
    return "is copied out, and may be written only in part";
  return NULL;
}

struct ofr_reason ofr_needs_copies(const struct ofr_estimate *estimate) {
  for (size_t i = 0; i < estimate->uses.count; i++) {
    const char *text = difference(estimate, &estimate->uses.at[i]);
    if (text)
      return reason(estimate->uses.at[i].map->name, text);
  }
  return none;
}
