/* Extents that a program states for the case that a region's subscripts give none.
   SPDX-License-Identifier: MIT

   Programs get these wrong in both directions, so a range that is inferred always comes first. */
#include "core/plan.h"

static bool has_rows(const struct ofr_piece *reserve) {
  for (int64_t i = 0; i < reserve->rank; i++)
    if (reserve->dimensions[i].indirect)
      return true;
  return false;
}

/* Any pointer that the region loads may be one of the rows. */
static void serve(const struct ofr_plan *plan, struct ofr_piece *reserve, struct ofr_piece *piece) {
  bool is_same = piece->base == reserve->base, with_rows = has_rows(reserve);
  bool wants_rows = with_rows && is_same && (piece->flags & OFFRAMP_MAP_LEADS_ON);
  bool wants_extent = ofr_is_followed_blindly(piece) && (is_same || (with_rows && piece->pointer));
  if ((!wants_rows && !wants_extent) || ofr_look_up(plan, piece))
    return;
  reserve->flags |= OFFRAMP_MAP_TO | (with_rows ? OFR_BOTH_WAYS : piece->flags & OFR_BOTH_WAYS);
  if (wants_rows) {
    piece->flags &= ~(int64_t)OFFRAMP_MAP_LEADS_ON;
  } else if (!with_rows && ofr_bytes(piece->extent) > 0) {
    reserve->host = ofr_hull(reserve->host, piece->extent);
    reserve->dimensions = NULL;
  }
}

static void settle(struct ofr_plan *plan, struct ofr_piece *reserve) {
  for (size_t i = 0; i < plan->pieces.count && ofr_bytes(reserve->host) > 0; i++)
    if (!(plan->pieces.at[i].flags & OFFRAMP_MAP_RESERVE))
      serve(plan, reserve, &plan->pieces.at[i]);
  if (!(reserve->flags & OFFRAMP_MAP_TO))
    *reserve = (struct ofr_piece){reserve->name, .flags = OFFRAMP_MAP_RESERVE};
}

void ofr_settle_reserves(struct ofr_plan *plan) {
  struct ofr_piece *first = plan->pieces.at, *end = first + plan->pieces.count;
  for (struct ofr_piece *piece = first; piece < end; piece++)
    if (piece->flags & OFFRAMP_MAP_RESERVE)
      settle(plan, piece);
  /* Pointers in data that is present may have been attached. */
  for (const struct ofr_piece *piece = first; piece < end && plan->in_place; piece++)
    if ((piece->flags & OFFRAMP_MAP_LEADS_ON) && !ofr_look_up(plan, piece))
      plan->stray = piece->name;
}
