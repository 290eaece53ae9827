/* Making a directive's data present.
   SPDX-License-Identifier: MIT */
#include "core/plan.h"
#include "report/message.h"

enum {
  /* A GPU needs no more, and is fastest if an array from malloc starts a cache line.  Host vectors
     and an FPGA's DMA need the larger. */
  GPU_KEPT_ALIGNMENT = 16,
  KEPT_ALIGNMENT = 64,
  /* Of a variable that no clause names and that is larger than this, a present part will do.  The
     rest of a smaller one is so cheap to bring that the region gets it. */
  COMPLETED_BYTES = 64 << 10,
  LEAST_POSTPONED_BYTES = 64 << 10,
};

static void hold(struct ofr_plan *plan, struct ofr_mapping *mapping, int64_t references) {
  ofr_follow_creator(plan->mover.queue, mapping, plan->mover.site);
  *OFR_APPEND(plan->holds) = mapping;
  if (plan->counter == OFR_FOR_EVER)
    mapping->lifetime = OFR_RESIDENT;
  else if (plan->counter == OFR_FOR_DIRECTIVE)
    mapping->dynamic += references;
  else
    mapping->structured++;
}

static void settle(struct ofr_piece *piece, ptrdiff_t shift, struct ofr_range extent) {
  piece->flags |= OFR_FOUND;
  piece->shift = shift;
  piece->extent = extent;
}

static void settle_group(struct ofr_plan *plan, const struct ofr_group *group, ptrdiff_t shift) {
  for (size_t i = group->first; i < group->last; i++)
    settle(plan->order.at[i], shift, plan->order.at[i]->host);
}

/* ---- New mappings ---- */

size_t ofr_kept_offset(const struct ofr_plan *plan, struct ofr_range host) {
  enum offramp_target target = plan->mover.queue->device->facts.target;
  bool is_gpu = target == OFFRAMP_TARGET_CUDA || target == OFFRAMP_TARGET_OPENCL;
  return (uintptr_t)host.start % (is_gpu ? GPU_KEPT_ALIGNMENT : KEPT_ALIGNMENT);
}

struct ofr_overlay ofr_take_memory_for(struct ofr_plan *plan, struct ofr_range host,
                                       const char *name) {
  size_t offset = ofr_kept_offset(plan, host);
  struct ofr_block *block =
      ofr_take_block(plan->mover.queue, offset + ofr_bytes(host), name, plan->mover.site);
  return (struct ofr_overlay){block, host, .shift = block->address + offset - host.start};
}

/* Sections of one array, and rows that touch, are mappings of their own but keep their distances,
   so that a region can reach them all from one pointer. */
static struct ofr_range cluster_from(const struct ofr_plan *plan, struct ofr_group group) {
  struct ofr_range host = group.host;
  while (ofr_next_group(plan, &group)) {
    const struct ofr_piece *last = plan->order.at[group.first - 1];
    const struct ofr_piece *next = plan->order.at[group.first];
    bool touching_rows = (last->flags & next->flags & OFR_ROW) && host.end == group.host.start;
    if ((last->base != next->base && !touching_rows) || ofr_first_mapping(plan->table, group.host))
      break;
    host.end = group.host.end;
  }
  return host;
}

static void initialise(struct ofr_plan *plan, const struct ofr_group *group,
                       const struct ofr_mapping *mapping) {
  struct ofr_queue *queue = plan->mover.queue;
  const struct ofr_piece *first = plan->order.at[group->first];
  if (!(first->flags & OFFRAMP_MAP_TO) || first->dimensions || mapping->postponed ||
      !ofr_covers(first->host, mapping->host))
    ofr_poison(queue, mapping->host.start + mapping->shift, ofr_bytes(mapping->host),
               plan->mover.site);
  for (size_t i = group->first; i < group->last; i++) {
    struct ofr_range part = ofr_common(plan->order.at[i]->host, mapping->host);
    if ((plan->order.at[i]->flags & OFFRAMP_MAP_ZERO) && ofr_bytes(part) > 0)
      ofr_fill(queue, part.start + mapping->shift, 0, ofr_bytes(part), plan->mover.site);
  }
  if (!mapping->postponed)
    ofr_move_group(plan, group, OFFRAMP_MAP_TO, OFR_FIRST_UPLOAD, mapping);
}

static bool can_postpone(const struct ofr_plan *plan, const struct ofr_group *group) {
  for (size_t i = group->first; i < group->last; i++)
    if (plan->order.at[i]->dimensions || (plan->order.at[i]->flags & OFFRAMP_MAP_ZERO))
      return false;
  return ofr_bytes(group->host) >= LEAST_POSTPONED_BYTES && !ofr_compares;
}

/* HOST is the group's range, or a gap in it. */
static struct ofr_mapping *create(struct ofr_plan *plan, const struct ofr_group *group,
                                  struct ofr_range host) {
  const struct ofr_piece *first = plan->order.at[group->first];
  bool whole = ofr_covers(host, group->host);
  if (!ofr_covers(plan->cluster.host, host)) {
    struct ofr_range cluster = whole ? cluster_from(plan, *group) : host;
    if (!whole || cluster.end != host.end || !ofr_pack_group(plan, group))
      plan->cluster = ofr_take_memory_for(plan, cluster, first->name);
  }

  struct ofr_mapping *mapping = ofr_add_mapping(plan->table, host, whole ? first->base : host.start,
                                                plan->cluster.shift, first->name, plan->mover.site);
  mapping->block = plan->cluster.block;
  mapping->block->mappings++;
  mapping->creator = plan->mover.queue;
  if ((first->flags & OFFRAMP_MAP_CONSTANT) && (first->flags & OFFRAMP_MAP_TO) && whole &&
      ofr_covers(first->host, host))
    mapping->lifetime = OFR_RESIDENT;
  mapping->postponed =
      plan->postpones && whole && mapping->lifetime == OFR_COUNTED && can_postpone(plan, group);
  ofr_report_mapping(OFR_EVENT_CREATE, plan->mover.queue, mapping, plan->mover.site);
  initialise(plan, group, mapping);
  return mapping;
}

/* ---- Groups ---- */

static bool is_created_by_another(const struct ofr_plan *plan, const struct ofr_group *group,
                                  const struct ofr_piece *piece) {
  for (size_t i = group->first; i < group->last; i++)
    if (!(plan->order.at[i]->flags & OFFRAMP_MAP_PRESENT) &&
        ofr_covers(plan->order.at[i]->host, piece->host))
      return true;
  return false;
}

static bool part_will_do(const struct ofr_piece *piece) {
  return (piece->flags & (OFFRAMP_MAP_IMPLICIT | OFR_INFERRED)) == OFFRAMP_MAP_IMPLICIT &&
         (ofr_bytes(piece->host) > COMPLETED_BYTES || (piece->flags & OFFRAMP_MAP_PRESENT));
}

/* Reports the pieces that are wrong.  Returns whether all have what they need, with one SHIFT. */
static bool check_pieces(const struct ofr_plan *plan, const struct ofr_group *group,
                         ptrdiff_t *shift) {
  bool satisfied = true;
  for (size_t i = group->first; i < group->last; i++) {
    const struct ofr_piece *piece = plan->order.at[i];
    struct ofr_survey survey = ofr_survey(plan->table, piece->host);
    if (survey.presence == OFR_ABSENT) {
      if ((piece->flags & OFFRAMP_MAP_PRESENT) && !is_created_by_another(plan, group, piece))
        ofr_report_absent(plan, piece);
      satisfied = false;
      continue;
    }
    bool partial = survey.presence == OFR_PARTLY_PRESENT;
    if (partial && !(piece->flags & OFFRAMP_MAP_IMPLICIT))
      ofr_report_partial(plan, piece);
    if (i == group->first)
      *shift = survey.first->shift;
    satisfied &=
        !survey.scattered && survey.first->shift == *shift && (!partial || part_will_do(piece));
  }
  return satisfied;
}

/* The group is present in part, or in parts that lie apart on the device.  What is missing becomes
   present for the while, and the region gets one overlay of it all. */
static ptrdiff_t assemble(struct ofr_plan *plan, const struct ofr_group *group) {
  for (size_t i = group->first; i < group->last; i++) {
    struct ofr_piece *piece = plan->order.at[i];
    if ((piece->flags & OFFRAMP_MAP_IMPLICIT) && !(piece->flags & OFFRAMP_MAP_FROM))
      piece->flags |= OFFRAMP_MAP_TO;
  }
  if (ofr_bytes(group->host) > COMPLETED_BYTES)
    ofr_warn_once(plan->mover.site,
                  "%s is not present in one piece, so it is put together each time this region "
                  "runs; a data clause for all that the region uses would avoid that",
                  plan->order.at[group->first]->name);
  for (struct ofr_range rest = group->host; ofr_bytes(rest) > 0;) {
    const struct ofr_mapping *next = ofr_first_mapping(plan->table, rest);
    struct ofr_range gap = {rest.start, next ? next->host.start : rest.end};
    if (ofr_bytes(gap) > 0)
      create(plan, group, gap);
    rest.start = next ? next->host.end : rest.end;
  }
  return ofr_add_overlay(plan, group);
}

/* Such as a pointer from acc_malloc that no deviceptr clause names. */
static bool is_on_device(const struct ofr_plan *plan, const struct ofr_piece *piece) {
  return (piece->flags & (OFR_INFERRED | OFFRAMP_MAP_UNBOUNDED | OFFRAMP_MAP_PRESENT)) &&
         ofr_is_device_address(plan->mover.queue->device, piece->host.start);
}

/* ---- Pointers that lead outside present data ---- */

/* A range that was inferred for one pointer says nothing of how far another goes. */
static bool will_have_target(const struct ofr_plan *plan, const struct ofr_piece *pointer) {
  for (size_t i = 0; i < plan->order.count; i++) {
    const struct ofr_piece *piece = plan->order.at[i];
    if (!(piece->flags & OFR_INFERRED) &&
        (piece->base == pointer->base || ofr_holds(piece->host, pointer->base)))
      return true;
  }
  return false;
}

static void find_stray(struct ofr_plan *plan) {
  for (size_t i = 0; i < plan->pieces.count && !plan->stray && !plan->on_host; i++) {
    const struct ofr_piece *piece = &plan->pieces.at[i];
    if (ofr_is_followed_blindly(piece) && !ofr_look_up(plan, piece) &&
        !will_have_target(plan, piece) && !is_on_device(plan, piece))
      plan->stray = piece->name;
  }
}

/* A region with a stray pointer runs on the host, and may reach anything absent through it.  So
   such data gets no copy, unless a clause asks for one or it holds a pointer to attach. */
static bool stays_on_host(const struct ofr_plan *plan, const struct ofr_group *group) {
  if (!plan->stray && !plan->on_host)
    return false;
  for (size_t i = group->first; i < group->last; i++)
    if ((plan->order.at[i]->flags & (OFFRAMP_MAP_IMPLICIT | OFFRAMP_MAP_PRESENT)) !=
        OFFRAMP_MAP_IMPLICIT)
      return false;
  for (size_t i = 0; i < plan->pieces.count && !plan->in_place; i++)
    if (ofr_holds(group->host, (void *)plan->pieces.at[i].pointer))
      return false;
  return true;
}

static void enter_group(struct ofr_plan *plan, const struct ofr_group *group) {
  int64_t references = ofr_references(plan, group);
  struct ofr_mapping *first = ofr_first_mapping(plan->table, group->host);
  if (first && ofr_covers(first->host, group->host)) {
    hold(plan, first, references);
    settle_group(plan, group, first->shift);
    return;
  }
  if (!first && (is_on_device(plan, plan->order.at[group->first]) || stays_on_host(plan, group))) {
    settle_group(plan, group, 0);
    return;
  }

  ptrdiff_t shift = 0;
  if (!check_pieces(plan, group, &shift)) {
    if (!first)
      shift = create(plan, group, group->host)->shift;
    else if (plan->counter == OFR_FOR_REGION)
      shift = assemble(plan, group);
    else
      ofr_report_partial(plan, plan->order.at[group->first]);
  }
  OFR_EACH_MAPPING (mapping, plan->table, group->host) {
    hold(plan, mapping, references);
  }
  settle_group(plan, group, shift);
}

/* ---- Pieces that claim nothing ---- */

/* A pointer that is only compared is most often the end of an array that the region walks, even if
   another array starts at that address. */
static const struct ofr_piece *piece_bounded_by(const struct ofr_plan *plan, const char *pointer) {
  const struct ofr_piece *best = NULL;
  for (size_t i = 0; i < plan->pieces.count; i++) {
    const struct ofr_piece *piece = &plan->pieces.at[i];
    if (!(piece->flags & OFR_FOUND) || (piece->flags & (OFFRAMP_MAP_UNUSED | OFFRAMP_MAP_PRIVATE)))
      continue;
    if (piece->extent.end == pointer)
      return piece;
    if (ofr_holds(piece->extent, pointer) || piece->base == pointer)
      best = piece;
  }
  return best;
}

static void locate_unused(const struct ofr_plan *plan, struct ofr_piece *piece) {
  const struct ofr_piece *bounded = piece_bounded_by(plan, piece->base);
  if (bounded) {
    settle(piece, bounded->shift, bounded->extent);
    return;
  }
  const struct ofr_mapping *mapping = ofr_look_up(plan, piece);
  if (!mapping)
    mapping = ofr_mapping_at(plan->table, piece->base - 1);
  if (mapping)
    settle(piece, mapping->shift, mapping->host);
}

static const struct ofr_overlay *overlay_of(const struct ofr_plan *plan, struct ofr_range host) {
  for (size_t i = 0; i < plan->overlays.count; i++)
    if (!plan->overlays.at[i].is_private && ofr_covers(plan->overlays.at[i].host, host))
      return &plan->overlays.at[i];
  return NULL;
}

static void locate(struct ofr_plan *plan, struct ofr_piece *piece) {
  struct ofr_mapping *mapping = ofr_look_up(plan, piece);
  bool followed = ofr_is_followed_blindly(piece);
  if (mapping) {
    /* An empty section is not counted: its address may be anybody's. */
    bool counts = followed || ofr_bytes(piece->host) > 0;
    if (plan->counter == OFR_FOR_REGION || counts)
      hold(plan, mapping, 1);
    const struct ofr_overlay *overlay = overlay_of(plan, mapping->host);
    if (overlay)
      settle(piece, overlay->shift, overlay->host);
    else
      settle(piece, mapping->shift, mapping->host);
  } else if (followed && (piece->flags & OFFRAMP_MAP_PRESENT) && !is_on_device(plan, piece)) {
    ofr_report_absent(plan, piece);
  }
}

static void locate_others(struct ofr_plan *plan) {
  struct ofr_piece *first = plan->pieces.at, *end = first + plan->pieces.count;
  for (struct ofr_piece *piece = first; piece < end; piece++)
    if (piece->base && !(piece->flags & (OFR_FOUND | OFFRAMP_MAP_UNUSED))) {
      if (piece->flags & OFFRAMP_MAP_PRIVATE)
        ofr_add_private_copy(plan, piece);
      else
        locate(plan, piece);
    }
  for (struct ofr_piece *piece = first; piece < end; piece++)
    if (piece->base && (piece->flags & OFFRAMP_MAP_UNUSED))
      locate_unused(plan, piece);
}

void ofr_enter(struct ofr_plan *plan) {
  struct ofr_queue *queue = plan->mover.queue;
  ofr_order_pieces(plan);
  if (plan->counter == OFR_FOR_REGION)
    find_stray(plan);
  for (struct ofr_group group = {0}; ofr_next_group(plan, &group);)
    enter_group(plan, &group);
  ofr_send_pack(plan);
  if (plan->order.count < plan->pieces.count)
    locate_others(plan);
  ofr_attach_pieces(plan);
  ofr_flush(&plan->mover);
  ofr_gather_overlays(plan);

  uint64_t stamp = ofr_stamp(queue->device);
  for (size_t i = 0; i < plan->holds.count; i++) {
    struct ofr_mapping *mapping = plan->holds.at[i];
    if (mapping->created_at == 0)
      mapping->created_at = stamp;
    ofr_note_use(mapping, queue, stamp);
  }
}
