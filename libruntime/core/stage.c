/* Running a region that its device cannot: on host threads, against a copy of the device's data.
   SPDX-License-Identifier: MIT */
#include "core/run.h"
#include <stdlib.h>

enum { KEPT_ALIGNMENT = 256 };

struct copy {
  struct ofr_range device;
  char *bytes, *before; /* what the region works on, and what that was at first */
  char *allocation;
  ptrdiff_t shift; /* from the host's data, whose alignment host code may rely on */
  const char *name;
};

/* A pointer in a copy that was attached on the device. */
struct patch {
  char *location;       /* this and the next two are device addresses */
  char *value, *anchor; /* the second lies in the target, which the first need not */
  char *staged_value;
};

struct stage {
  struct ofr_plan *plan;
  struct ofr_queue *queue;
  struct ofr_tree copies;
  OFR_VECTOR(struct ofr_mapping *, 16) mappings;
  OFR_VECTOR(struct patch, 16) patches;
};

static struct copy *copy_at(const struct stage *stage, const void *device) {
  struct copy *copy = ofr_tree_above(&stage->copies, device);
  return copy && ofr_holds(copy->device, device) ? copy : NULL;
}

/* From a device address to that of its copy, for whatever holds ANCHOR; or zero. */
static ptrdiff_t staging_shift(const struct stage *stage, const void *anchor) {
  const struct copy *copy = copy_at(stage, anchor);
  return copy ? copy->bytes - copy->device.start : 0;
}

#define EACH_COPY(copy, stage)                                                                     \
  for (struct copy * (copy) = ofr_tree_above(&(stage)->copies, NULL); (copy);                      \
       (copy) = ofr_tree_above(&(stage)->copies, (copy)->device.end))

/* ---- What the region can reach ---- */

/* Mappings that share a block become one copy, since a pointer may run from one into the next. */
static void include(struct stage *stage, struct ofr_range host, ptrdiff_t shift, const char *name) {
  struct ofr_range device = ofr_shifted(host, shift);
  struct ofr_device *owner = stage->queue->device;
  const struct ofr_block *block = ofr_pool_find(owner, device.start);
  struct ofr_range reach = device;
  if (block && block->mappings > 1)
    reach = ofr_range_of(block->address, block->bytes);
  for (struct copy *other; (other = ofr_tree_above(&stage->copies, reach.start)) &&
                           ofr_overlap(other->device, reach);) {
    device = ofr_hull(device, other->device);
    ofr_tree_remove(&stage->copies, other->device.end);
    free(other);
  }
  ofr_tree_put(
      &stage->copies, device.end,
      ofr_duplicate(&(struct copy){device, .shift = shift, .name = name}, sizeof(struct copy)));
}

/* The reference keeps another thread from deleting it meanwhile. */
static void include_mapping(struct stage *stage, struct ofr_mapping *mapping) {
  if (!mapping || mapping->staged)
    return;
  mapping->staged = true;
  mapping->structured++;
  *OFR_APPEND(stage->plan->holds) = mapping;
  *OFR_APPEND(stage->mappings) = mapping;
  ofr_follow_creator(stage->queue, mapping, stage->plan->mover.site);
  include(stage, mapping->host, mapping->shift, mapping->name);
}

/* For a device address that the program handles itself, as with deviceptr. */
static void include_address(struct stage *stage, const void *address) {
  const struct ofr_block *block = ofr_pool_find(stage->queue->device, address);
  if (block && block->from_malloc)
    include(stage, ofr_range_of(block->address, block->bytes), 0, "acc_malloc");
  else if (block)
    include_mapping(stage, ofr_mapping_of_device(stage->plan->table, address));
}

static void add_patch(struct stage *stage, char *location, char *value, char *anchor) {
  *OFR_APPEND(stage->patches) = (struct patch){location, value, anchor, NULL};
}

static void include_targets(struct stage *stage, const struct ofr_mapping *holder) {
  const struct ofr_plan *plan = stage->plan;
  OFR_EACH_ATTACHMENT (attached, plan->table, holder) {
    char *anchor = attached->anchor + (attached->device_value - attached->host_value);
    include_mapping(stage, ofr_mapping_at(plan->table, attached->anchor));
    add_patch(stage, attached->location + holder->shift, attached->device_value, anchor);
    for (size_t i = 0; i < plan->overlays.count; i++) {
      const struct ofr_overlay *overlay = &plan->overlays.at[i];
      if (!overlay->is_private && ofr_holds(overlay->host, attached->location))
        add_patch(stage, attached->location + overlay->shift, attached->device_value, anchor);
    }
  }
}

static void include_overlay(struct stage *stage, const struct ofr_overlay *overlay) {
  const struct ofr_plan *plan = stage->plan;
  include(stage, overlay->host, overlay->shift, "private data");
  for (size_t i = 0; overlay->is_private && i < plan->pieces.count; i++) {
    const struct ofr_piece *piece = &plan->pieces.at[i];
    if ((piece->flags & OFR_FOUND) && ofr_holds(overlay->host, (void *)piece->pointer))
      add_patch(stage, (char *)piece->pointer + overlay->shift,
                piece->base + piece->past_base + piece->shift, piece->extent.start + piece->shift);
  }
}

static void find_data(struct stage *stage, const struct offramp_region *region,
                      const char *record) {
  struct ofr_plan *plan = stage->plan;
  pthread_mutex_lock(&plan->table->lock);
  for (size_t i = plan->holds.count; i-- > 0;)
    include_mapping(stage, plan->holds.at[i]);
  for (size_t i = 0; i < plan->overlays.count; i++)
    include_overlay(stage, &plan->overlays.at[i]);
  for (size_t at = 0; at + sizeof(void *) <= (size_t)region->record_bytes; at += sizeof(void *))
    include_address(stage, ofr_load_pointer(record + at));
  for (size_t i = 0; i < stage->mappings.count; i++)
    include_targets(stage, stage->mappings.at[i]);
  for (size_t i = 0; i < stage->mappings.count; i++)
    stage->mappings.at[i]->staged = false;
  pthread_mutex_unlock(&plan->table->lock);
}

/* ---- There and back ---- */

static void fetch_copies(struct stage *stage) {
  const struct offramp_site *site = stage->plan->mover.site;
  EACH_COPY (copy, stage) {
    size_t bytes = ofr_bytes(copy->device);
    copy->allocation = ofr_resize(NULL, bytes + KEPT_ALIGNMENT, 1);
    copy->bytes = copy->allocation +
                  ((uintptr_t)(copy->device.start - copy->shift) - (uintptr_t)copy->allocation) %
                      KEPT_ALIGNMENT;
    ofr_download(stage->queue, copy->bytes, copy->device.start, bytes, copy->name, site);
  }
  ofr_wait(stage->queue, site);
  EACH_COPY (copy, stage) {
    copy->before = ofr_duplicate(copy->bytes, ofr_bytes(copy->device));
  }
}

static char *staged(const struct stage *stage, char *device) {
  return device ? device + staging_shift(stage, device) : NULL;
}

/* An earlier region may have pointed an attached pointer elsewhere, by swapping two buffers say. */
static void point_at_copies(const struct stage *stage) {
  for (struct patch *patch = stage->patches.at; patch < stage->patches.at + stage->patches.count;
       patch++) {
    char *location = staged(stage, patch->location), *value = ofr_load_pointer(location);
    patch->staged_value =
        value == patch->value ? value + staging_shift(stage, patch->anchor) : staged(stage, value);
    patch->value = value;
    ofr_store_pointer(location, patch->staged_value);
  }
}

static char *unstaged(const struct stage *stage, char *value) {
  EACH_COPY (copy, stage) {
    if (value >= copy->bytes && value <= copy->bytes + ofr_bytes(copy->device))
      return copy->device.start + (value - copy->bytes);
  }
  return value;
}

static void point_at_device(const struct stage *stage) {
  for (struct patch *patch = stage->patches.at; patch < stage->patches.at + stage->patches.count;
       patch++) {
    char *location = staged(stage, patch->location), *value = ofr_load_pointer(location);
    ofr_store_pointer(location,
                      value == patch->staged_value ? patch->value : unstaged(stage, value));
  }
}

static void return_copies(struct stage *stage) {
  const struct offramp_site *site = stage->plan->mover.site;
  EACH_COPY (copy, stage) {
    ofr_upload_changes(stage->queue, copy->device.start, copy->bytes, copy->before,
                       ofr_bytes(copy->device), copy->name, site);
  }
  ofr_wait(stage->queue, site);
  for (struct copy *copy; (copy = ofr_tree_above(&stage->copies, NULL));) {
    ofr_tree_remove(&stage->copies, copy->device.end);
    free(copy->allocation);
    free(copy->before);
    free(copy);
  }
  ofr_tree_clear(&stage->copies);
}

static void bind_to_copies(const struct stage *stage, struct offramp_run *run,
                           size_t directive_maps, char *record) {
  for (size_t at = 0; at + sizeof(void *) <= (size_t)run->region->record_bytes;
       at += sizeof(void *))
    ofr_store_pointer(record + at, staged(stage, ofr_load_pointer(record + at)));
  for (struct ofr_binding *binding = run->bindings; binding < run->bindings + run->map_count;
       binding++) {
    char *anchor = ofr_bytes(binding->host) > 0 ? binding->host.start : binding->base;
    if (anchor)
      binding->shift += staging_shift(stage, anchor + binding->shift);
  }
  ofr_translate_record(run, directive_maps, record);
}

void ofr_run_staged(struct offramp_run *run, struct ofr_plan *plan, struct ofr_code code,
                    size_t directive_maps, char *record) {
  struct stage stage = {plan, .queue = run->queue};
  OFR_START(stage.mappings);
  OFR_START(stage.patches);
  find_data(&stage, run->region, record);
  fetch_copies(&stage);
  point_at_copies(&stage);
  bind_to_copies(&stage, run, directive_maps, record);

  run->queue = ofr_host_queue(OFR_MULTICORE, run->region->site);
  ofr_execute(run, code, record);

  point_at_device(&stage);
  return_copies(&stage);
  OFR_FINISH(stage.mappings);
  OFR_FINISH(stage.patches);
}
