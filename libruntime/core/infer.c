/* Narrowing a region's implicit maps to what its subscripts reach.
   SPDX-License-Identifier: MIT

   A bound may be in present data, and reading it there costs a wait for the queue.  So `infer`
   first runs on the host's copies.  If that finds all its data present where the pointers lead
   anyway, the exact bounds would change nothing; otherwise it runs again on the device's. */
#include "core/run.h"
#include <string.h>

struct ofr_inference {
  struct ofr_plan *plan;
  bool exact;
  bool guessed;     /* a bound was taken from the host's copy */
  bool needs_exact; /* some data is not simply present */
};

enum { DIRECTIONS = OFFRAMP_MAP_TO | OFFRAMP_MAP_FROM };

static bool lies_in_target(const struct ofr_plan *plan, const void *pointer,
                           struct ofr_range range) {
  const struct ofr_mapping *target = ofr_target_of(plan->table, pointer);
  return target && (ofr_bytes(range) == 0 || ofr_covers(target->host, range));
}

int64_t offramp_wants_range(struct offramp_run *run, int64_t map) {
  if (!run->inference)
    return false;
  const struct ofr_plan *plan = run->inference->plan;
  const struct ofr_piece *piece = &plan->pieces.at[map];
  if (!(piece->flags & OFFRAMP_MAP_IMPLICIT) || (piece->flags & OFFRAMP_MAP_CONSTANT) ||
      !piece->base)
    return false;
  /* No range could leave a variable that is present as a whole. */
  if (!(piece->flags & OFFRAMP_MAP_UNBOUNDED))
    return !lies_in_target(plan, piece->host.start, piece->host);
  run->inference->needs_exact |= !ofr_target_of(plan->table, piece->base);
  return true;
}

static void narrow(struct ofr_piece *piece, struct ofr_range range) {
  if (!(piece->flags & OFFRAMP_MAP_UNBOUNDED))
    range = ofr_common(range, piece->host);
  piece->flags = (piece->flags & ~(int64_t)OFFRAMP_MAP_UNBOUNDED) | OFR_INFERRED;
  piece->host = ofr_bytes(range) > 0 ? range : ofr_range_of(piece->base, 0);
  piece->dimensions = NULL;
}

void offramp_infer_range(struct offramp_run *run, int64_t map, void *start, int64_t bytes,
                         int64_t flags) {
  if (!offramp_wants_range(run, map))
    return;
  struct ofr_inference *inference = run->inference;
  struct ofr_piece *piece = &inference->plan->pieces.at[map];
  piece->flags &= ~(int64_t)DIRECTIONS;
  piece->flags |= flags & (DIRECTIONS | OFFRAMP_MAP_UNUSED);
  if (bytes >= 0 && bytes <= INTPTR_MAX - (intptr_t)start && !(flags & OFFRAMP_MAP_UNUSED))
    narrow(piece, ofr_range_of(start, (size_t)bytes));
  if (!(flags & OFFRAMP_MAP_UNUSED))
    inference->needs_exact |= !lies_in_target(inference->plan, piece->base, piece->host);
}

void offramp_infer_member(struct offramp_run *run, const char *name, void **pointer, void *start,
                          int64_t bytes, int64_t flags) {
  struct ofr_inference *inference = run->inference;
  if (!inference)
    return;
  struct ofr_plan *plan = inference->plan;
  if (!ofr_mapping_at(plan->table, (void *)pointer)) {
    inference->needs_exact = true;
    if (inference->guessed || !pointer ||
        ofr_is_device_address(run->queue->device, (void *)pointer))
      return;
  }
  bool bounded = bytes >= 0 && bytes <= INTPTR_MAX - (intptr_t)start;
  struct ofr_range target =
      bounded && bytes > 0 ? ofr_range_of(start, (size_t)bytes) : ofr_range_of(*pointer, 0);
  inference->needs_exact |= *pointer && !lies_in_target(plan, *pointer, target);
  if (!(inference->guessed && inference->needs_exact))
    ofr_add_member(plan, name, pointer, target,
                   (flags & (DIRECTIONS | OFFRAMP_MAP_UNUSED)) |
                       (bounded ? OFR_INFERRED : OFFRAMP_MAP_UNBOUNDED));
}

void offramp_infer_limit(struct offramp_run *run, void **pointer, void **limit) {
  struct ofr_plan *plan = run->inference ? run->inference->plan : NULL;
  for (size_t i = plan ? plan->pieces.count : 0; i-- > run->map_count;) {
    struct ofr_piece piece = plan->pieces.at[i];
    if (piece.pointer != pointer)
      continue;
    piece.pointer = limit;
    piece.past_base = (char *)*limit - piece.base;
    *OFR_APPEND(plan->pieces) = piece;
    return;
  }
}

/* An attached pointer reads as the host's, since all addresses in `infer` are. */
static void read_present(struct ofr_inference *inference, const struct ofr_mapping *mapping,
                         void *value, struct ofr_range host) {
  struct ofr_plan *plan = inference->plan;
  const struct ofr_attachment *attached = ofr_first_attachment(plan->table, mapping, host);
  if (attached && attached->location == host.start && ofr_bytes(host) == sizeof(void *)) {
    memcpy(value, (const void *)&attached->host_value, sizeof(void *));
  } else if (inference->exact) {
    ofr_follow_creator(plan->mover.queue, mapping, plan->mover.site);
    ofr_fetch(plan->mover.queue, value, host.start + mapping->shift, ofr_bytes(host),
              plan->mover.site);
  } else {
    inference->guessed = true;
    ofr_read_host_copy(value, host, mapping->host);
  }
}

void offramp_read_bound(struct offramp_run *run, void *value, const void *host, int64_t bytes) {
  struct ofr_inference *inference = run->inference;
  struct ofr_range range = ofr_range_of(host, (size_t)bytes);
  const struct offramp_site *site = run->region->site;
  const struct ofr_mapping *mapping = ofr_first_mapping(inference->plan->table, range);
  if (mapping && ofr_covers(mapping->host, range)) {
    read_present(inference, mapping, value, range);
  } else if (inference->guessed) {
    /* The address itself may come from a guess. */
    ofr_read_carefully(value, host, (size_t)bytes);
  } else if (ofr_is_device_address(run->queue->device, host)) {
    ofr_fetch(run->queue, value, host, (size_t)bytes, site);
  } else {
    if (!ofr_follow_downloads(run->queue, range, site))
      ofr_wait(run->queue, site);
    memcpy(value, host, (size_t)bytes);
  }
}

static void add_all_maps(struct offramp_run *run, struct ofr_plan *plan,
                         const struct offramp_directive *directive) {
  plan->pieces.count = 0;
  ofr_add_maps(plan, directive->maps, directive->map_count);
  ofr_add_maps(plan, run->region->globals, run->region->global_count);
  run->first_unit_global = plan->pieces.count;
  for (const struct offramp_unit **unit = run->units; unit && *unit; unit++)
    ofr_add_maps(plan, (*unit)->globals, (*unit)->global_count);
  run->map_count = plan->pieces.count;
}

static void add_targets_of_global_pointers(const struct offramp_run *run, struct ofr_plan *plan,
                                           size_t first_global) {
  for (size_t i = first_global; i < run->map_count; i++) {
    const struct ofr_piece *piece = &plan->pieces.at[i];
    void **location = (void **)piece->base;
    if (piece->flags & OFFRAMP_MAP_HOLDS_POINTER)
      ofr_add_member(plan, piece->name, location, ofr_range_of(*location, 0),
                     OFFRAMP_MAP_UNBOUNDED | OFFRAMP_MAP_IF_PRESENT);
  }
}

void ofr_plan_region(struct offramp_run *run, struct ofr_plan *plan,
                     const struct offramp_directive *directive, const void *record) {
  add_all_maps(run, plan, directive);
  if (run->region->infer) {
    struct ofr_inference inference = {.plan = plan};
    run->inference = &inference;
    run->region->infer(run, record);
    if (inference.guessed && inference.needs_exact) {
      inference = (struct ofr_inference){plan, .exact = true};
      add_all_maps(run, plan, directive);
      run->region->infer(run, record);
    }
    run->inference = NULL;
  }
  add_targets_of_global_pointers(run, plan, (size_t)directive->map_count);
}
