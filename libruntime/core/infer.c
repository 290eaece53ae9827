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
  bool guessed;            /* a bound was taken from the host's copy */
  bool needs_exact;        /* some data is not simply present */
  struct ofr_tree members; /* their numbers in the plan, by where their pointers are kept */
  struct ofr_arena records;
};

/* A variable up to this size moves whole, if narrowing it would mean waiting for the device. */
enum { SMALL_BYTES = 4096 };

static bool lies_in_target(const struct ofr_plan *plan, const void *pointer,
                           struct ofr_range range) {
  const struct ofr_mapping *target = ofr_target_of(plan->table, pointer);
  return target && (ofr_bytes(range) == 0 || ofr_covers(target->host, range));
}

static bool is_small_variable(const struct ofr_piece *piece) {
  return !(piece->flags & OFFRAMP_MAP_UNBOUNDED) && ofr_bytes(piece->host) <= SMALL_BYTES;
}

static bool can_narrow(const struct ofr_piece *piece) {
  return (piece->flags & OFFRAMP_MAP_IMPLICIT) && !(piece->flags & OFFRAMP_MAP_CONSTANT) &&
         piece->base;
}

/* A program that attaches some of a class's pointers has taken charge of its data. */
static enum offramp_want want_for_members(const struct ofr_plan *plan,
                                          const struct ofr_piece *piece) {
  const struct ofr_mapping *mapping = ofr_mapping_at(plan->table, piece->host.start);
  bool is_managed =
      mapping && ofr_first_attachment(plan->table, mapping, ofr_common(piece->host, mapping->host));
  return is_managed ? OFFRAMP_WANTS_CHECK : OFFRAMP_WANTS_SEARCH;
}

int64_t offramp_wants_range(struct offramp_run *run, int64_t map) {
  struct ofr_inference *inference = run->inference;
  const struct ofr_piece *piece = &inference->plan->pieces.at[map];
  bool is_present = can_narrow(piece) && lies_in_target(inference->plan, piece->base, piece->host);
  if ((piece->flags & OFFRAMP_MAP_HOLDS_POINTER) && (is_present || !can_narrow(piece)))
    return want_for_members(inference->plan, piece);
  if (!can_narrow(piece))
    return OFFRAMP_WANTS_NOTHING;
  if (is_present)
    return OFFRAMP_WANTS_CHECK;
  inference->exact |= !is_small_variable(piece) && !inference->guessed;
  return OFFRAMP_WANTS_SEARCH;
}

static bool is_bounded(const void *start, int64_t bytes) {
  return bytes >= 0 && bytes <= INTPTR_MAX - (intptr_t)start;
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
  struct ofr_inference *inference = run->inference;
  struct ofr_piece *piece = &inference->plan->pieces.at[map];
  if (!can_narrow(piece))
    return;
  piece->flags &= ~(int64_t)OFR_BOTH_WAYS;
  piece->flags |= flags & (OFR_BOTH_WAYS | OFFRAMP_MAP_UNUSED | OFFRAMP_MAP_LEADS_ON);
  if (flags & OFFRAMP_MAP_UNUSED)
    return;
  if (inference->guessed && is_small_variable(piece)) {
    piece->flags |= OFFRAMP_MAP_TO;
    return;
  }
  if (is_bounded(start, bytes) && (flags & OFFRAMP_MAP_UNBOUNDED))
    piece->extent = ofr_range_of(start, (size_t)bytes);
  else if (is_bounded(start, bytes))
    narrow(piece, ofr_range_of(start, (size_t)bytes));
  inference->needs_exact |= !lies_in_target(inference->plan, piece->base, piece->host);
}

/* ---- Pointers that the region loads.  A loop may report the same one many times. ---- */

struct member {
  void **location;
  size_t piece;
};

static struct ofr_piece *known_member(const struct ofr_inference *inference, void **location) {
  const struct member *member = ofr_tree_above(&inference->members, (void *)location);
  return member && member->location == location ? &inference->plan->pieces.at[member->piece] : NULL;
}

static void remember_last_piece(struct ofr_inference *inference) {
  size_t last = inference->plan->pieces.count - 1;
  struct member *member = ofr_arena_take(&inference->records, sizeof *member);
  *member = (struct member){inference->plan->pieces.at[last].pointer, last};
  ofr_tree_put(&inference->members, (void *)(member->location + 1), member);
}

static void widen(struct ofr_piece *piece, struct ofr_range range, int64_t flags) {
  bool unused = piece->flags & flags & OFFRAMP_MAP_UNUSED;
  piece->flags |= flags;
  if (!unused)
    piece->flags &= ~(int64_t)OFFRAMP_MAP_UNUSED;
  if (piece->flags & OFFRAMP_MAP_UNBOUNDED) {
    piece->host = ofr_range_of(piece->base, 0);
  } else if (ofr_bytes(piece->host) == 0) {
    piece->host = range;
  } else if (ofr_bytes(range) > 0) {
    /* Nothing writes a gap between the two, so it must come from the host. */
    if (range.start > piece->host.end || range.end < piece->host.start)
      piece->flags |= OFFRAMP_MAP_TO;
    piece->host = ofr_hull(piece->host, range);
  }
}

/* Whether LOCATION is certainly host memory, even if its address came from a guess. */
static bool is_in_known_data(const struct offramp_run *run, void **location) {
  const struct ofr_plan *plan = run->inference->plan;
  for (size_t i = 0; i < run->map_count; i++)
    if (ofr_holds(plan->pieces.at[i].host, (void *)location))
      return true;
  return ofr_mapping_at(plan->table, (void *)location) != NULL;
}

void offramp_infer_member(struct offramp_run *run, const char *name, void **pointer, void *start,
                          int64_t bytes, int64_t flags) {
  struct ofr_inference *inference = run->inference;
  struct ofr_plan *plan = inference->plan;
  if (!is_in_known_data(run, pointer)) {
    inference->needs_exact = true;
    if (inference->guessed || !pointer ||
        ofr_is_device_address(run->queue->device, (void *)pointer))
      return;
  }
  bool bounded = is_bounded(start, bytes);
  struct ofr_range target =
      bounded && bytes > 0 ? ofr_range_of(start, (size_t)bytes) : ofr_range_of(*pointer, 0);
  inference->needs_exact |= *pointer && !lies_in_target(plan, *pointer, target);
  if (inference->guessed && inference->needs_exact)
    return;

  flags &= OFR_BOTH_WAYS | OFFRAMP_MAP_UNUSED | OFFRAMP_MAP_LEADS_ON;
  flags |= bounded ? OFR_INFERRED : OFFRAMP_MAP_UNBOUNDED;
  struct ofr_piece *known = known_member(inference, pointer);
  if (known)
    widen(known, target, flags);
  else if (ofr_add_member(plan, name, pointer, target, flags))
    remember_last_piece(inference);
}

void offramp_infer_limit(struct offramp_run *run, void **pointer, void **limit) {
  struct ofr_inference *inference = run->inference;
  const struct ofr_piece *first = known_member(inference, pointer);
  if (!first || known_member(inference, limit))
    return;
  struct ofr_piece piece = *first;
  piece.pointer = limit;
  piece.past_base = (char *)*limit - piece.base;
  *OFR_APPEND(inference->plan->pieces) = piece;
  remember_last_piece(inference);
}

/* ---- Bounds ---- */

/* An attached pointer reads as the host's, since all addresses in `infer` are. */
static void read_present(struct ofr_inference *inference, const struct ofr_mapping *mapping,
                         void *value, struct ofr_range host) {
  struct ofr_plan *plan = inference->plan;
  const struct ofr_attachment *attached = ofr_first_attachment(plan->table, mapping, host);
  if (attached && attached->location == host.start && ofr_bytes(host) == sizeof(void *)) {
    ofr_store_pointer(value, attached->host_value);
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

/* Returns whether the result stands. */
static bool infer(struct offramp_run *run, struct ofr_plan *plan, const void *record, bool exact) {
  struct ofr_inference inference = {plan, .exact = exact};
  run->inference = &inference;
  run->region->infer(run, record);
  run->inference = NULL;
  ofr_tree_clear(&inference.members);
  ofr_arena_clear(&inference.records);
  return !(inference.guessed && inference.needs_exact);
}

void ofr_plan_region(struct offramp_run *run, struct ofr_plan *plan,
                     const struct offramp_directive *directive, const void *record) {
  add_all_maps(run, plan, directive);
  if (run->region->infer && !infer(run, plan, record, false)) {
    add_all_maps(run, plan, directive);
    infer(run, plan, record, true);
  }
  add_targets_of_global_pointers(run, plan, (size_t)directive->map_count);
  plan->in_place = run->region->flags & OFFRAMP_REGION_IN_PLACE;
  plan->on_host = plan->in_place && (!run->region->drivers[OFFRAMP_TARGET_THREADS] ||
                                     (run->region->flags & OFFRAMP_REGION_STORES_POINTERS));
  ofr_settle_reserves(plan);
}
