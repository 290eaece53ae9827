/* Dropping a directive's references, and updates.
   SPDX-License-Identifier: MIT */
#include "core/plan.h"

/* Keeps in `holds` only the mappings that have no reference left, each once. */
static void find_leavers(struct ofr_plan *plan) {
  size_t count = 0;
  for (size_t i = 0; i < plan->holds.count; i++) {
    struct ofr_mapping *mapping = plan->holds.at[i];
    if (mapping->structured > 0 || mapping->dynamic > 0 || mapping->lifetime != OFR_COUNTED)
      continue;
    mapping->lifetime = OFR_LEAVING;
    ofr_follow_users(plan->mover.queue, mapping, plan->mover.site);
    plan->holds.at[count++] = mapping;
  }
  plan->holds.count = count;
}

static void copy_out(struct ofr_plan *plan) {
  for (struct ofr_group group = {0}; ofr_next_group(plan, &group);)
    OFR_EACH_MAPPING (mapping, plan->table, group.host) {
      if (mapping->lifetime == OFR_LEAVING)
        ofr_move_group(plan, &group, OFFRAMP_MAP_FROM, OFR_DOWNLOAD, mapping);
    }
  for (size_t i = 0; i < plan->pieces.count; i++) {
    const struct ofr_piece *piece = &plan->pieces.at[i];
    if (!(piece->flags & OFFRAMP_MAP_FROM) || !(piece->flags & OFFRAMP_MAP_UNBOUNDED))
      continue;
    const struct ofr_mapping *mapping = ofr_look_up(plan, piece);
    if (mapping && mapping->lifetime == OFR_LEAVING && !(piece->flags & OFFRAMP_MAP_IMPLICIT))
      ofr_move(&plan->mover, OFR_DOWNLOAD, mapping, mapping->host, piece->name);
  }
}

/* Copies come before detaching, since they go around the pointers that are still attached. */
static void let_go(struct ofr_plan *plan) {
  find_leavers(plan);
  if (plan->holds.count > 0)
    copy_out(plan);
  ofr_detach_pieces(plan);
  ofr_flush(&plan->mover);
  for (size_t i = 0; i < plan->holds.count; i++)
    ofr_delete_mapping(plan->mover.queue, plan->holds.at[i], plan->mover.site);
}

void ofr_leave(struct ofr_plan *plan) {
  ofr_scatter_overlays(plan);
  uint64_t stamp = ofr_stamp(plan->mover.queue->device);
  for (size_t i = 0; i < plan->holds.count; i++) {
    plan->holds.at[i]->structured--;
    ofr_note_use(plan->holds.at[i], plan->mover.queue, stamp);
  }
  let_go(plan);
}

static void drop(struct ofr_plan *plan, struct ofr_mapping *mapping, int64_t references,
                 int64_t flags) {
  if (mapping->dynamic == 0)
    return;
  mapping->dynamic = flags & OFFRAMP_MAP_FINALIZE ? 0 : OFR_MAX(mapping->dynamic - references, 0);
  *OFR_APPEND(plan->holds) = mapping;
}

void ofr_exit(struct ofr_plan *plan) {
  ofr_order_pieces(plan);
  for (size_t i = 0; i < plan->pieces.count; i++) {
    const struct ofr_piece *piece = &plan->pieces.at[i];
    if (ofr_claims(piece)) {
      if (ofr_survey(plan->table, piece->host).presence == OFR_PARTLY_PRESENT)
        ofr_report_partial(plan, piece);
    } else if ((piece->flags & OFFRAMP_MAP_UNBOUNDED) &&
               !(piece->flags & OFFRAMP_MAP_POINTER_ONLY)) {
      struct ofr_mapping *mapping = ofr_look_up(plan, piece);
      if (mapping)
        drop(plan, mapping, 1, piece->flags);
    }
  }
  for (struct ofr_group group = {0}; ofr_next_group(plan, &group);)
    OFR_EACH_MAPPING (mapping, plan->table, group.host) {
      drop(plan, mapping, ofr_references(plan, &group), plan->order.at[group.first]->flags);
    }
  let_go(plan);
}

/* ---- Updates ---- */

/* Also gives a pointer with no extent that of its target. */
static void check_update(struct ofr_plan *plan, struct ofr_piece *piece) {
  bool optional = piece->flags & OFFRAMP_MAP_IF_PRESENT;
  if (piece->base && (piece->flags & OFFRAMP_MAP_UNBOUNDED)) {
    const struct ofr_mapping *mapping = ofr_look_up(plan, piece);
    if (mapping)
      piece->host = mapping->host;
    else if (!optional)
      ofr_report_absent(plan, piece);
  }
  if (ofr_bytes(piece->host) == 0 || optional)
    return;
  struct ofr_survey survey = ofr_survey(plan->table, piece->host);
  if (survey.presence == OFR_ABSENT)
    ofr_report_absent(plan, piece);
  if (survey.presence == OFR_PARTLY_PRESENT)
    ofr_report_partial(plan, piece);
}

/* Clauses act in the order written, so each piece is a group of its own. */
void ofr_update(struct ofr_plan *plan) {
  struct ofr_queue *queue = plan->mover.queue;
  ofr_order_pieces(plan);
  const struct ofr_group alone = {0, 1, {NULL, NULL}};
  bool downloading = false;
  for (size_t i = 0; i < plan->pieces.count; i++) {
    struct ofr_piece *piece = plan->order.at[0] = &plan->pieces.at[i];
    check_update(plan, piece);
    if (piece->flags & OFR_ROW_TABLE)
      continue;
    bool upload = piece->flags & OFFRAMP_MAP_TO;
    if (upload && downloading) {
      ofr_flush(&plan->mover);
      ofr_complete(queue, plan->mover.site);
    }
    downloading = !upload;
    OFR_EACH_MAPPING (mapping, plan->table, piece->host) {
      ofr_follow_creator(queue, mapping, plan->mover.site);
      ofr_move_group(plan, &alone, OFR_BOTH_WAYS, upload ? OFR_UPLOAD : OFR_DOWNLOAD, mapping);
      *OFR_APPEND(plan->holds) = mapping;
    }
  }
  ofr_flush(&plan->mover);
  uint64_t stamp = ofr_stamp(queue->device);
  for (size_t i = 0; i < plan->holds.count; i++)
    ofr_note_use(plan->holds.at[i], queue, stamp);
}
