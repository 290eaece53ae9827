/* The data work of one directive, whichever dialect or API call it came from.
   SPDX-License-Identifier: MIT

   Maps become pieces, each one range of host memory.  Pieces that overlap form a group, which gets
   one mapping.  The caller holds the table's lock, except to start, fill or finish a plan. */
#ifndef OFFRAMP_CORE_PLAN_H
#define OFFRAMP_CORE_PLAN_H

#include "core/mover.h"

/* Beside the flags of a map. */
enum ofr_piece_flag {
  OFR_INFERRED = 1 << 24,  /* its range is all that the region touches */
  OFR_ROW = 1 << 26,       /* of a section through pointers */
  OFR_ROW_TABLE = 1 << 27, /* those pointers */
  OFR_FOUND = 1 << 28,     /* `shift` is known */
  OFR_ATTACHED = 1 << 29,  /* this plan has attached `pointer` */
};

enum { OFR_BOTH_WAYS = OFFRAMP_MAP_TO | OFFRAMP_MAP_FROM };

/* The section that MAP names; empty if it names none. */
static inline struct ofr_range ofr_section(const struct offramp_map *map) {
  bool is_bounded = map->base && !(map->flags & OFFRAMP_MAP_UNBOUNDED) && map->bytes > 0;
  return ofr_range_of(map->start, is_bounded ? (size_t)map->bytes : 0);
}

struct ofr_piece {
  const char *name;
  char *base;
  struct ofr_range host;
  void **pointer;
  int64_t flags;
  /* Null unless there are gaps in `host`. */
  const struct offramp_dimension *dimensions;
  int64_t rank;

  ptrdiff_t shift;         /* zero unless it is found */
  struct ofr_range extent; /* `host`, or the present data that a pointer was found in */
  ptrdiff_t past_base;     /* where `pointer` points, if that is not at `base` */
};

/* Device memory that one region uses in place of present data: see overlay.c. */
struct ofr_overlay {
  struct ofr_block *block;
  struct ofr_range host;
  ptrdiff_t shift;
  bool is_private;
};

enum ofr_counter {
  OFR_FOR_REGION,    /* the structured one, for a compute construct */
  OFR_FOR_CONSTRUCT, /* the structured one, for a data construct */
  OFR_FOR_DIRECTIVE, /* the dynamic one */
  OFR_FOR_EVER,      /* none: a declaration */
};

struct ofr_plan {
  struct ofr_mover mover;
  struct ofr_table *table;
  enum ofr_counter counter;
  OFR_VECTOR(struct ofr_piece, 32) pieces;    /* first the maps, in order; then rows and members */
  OFR_VECTOR(struct ofr_piece *, 32) order;   /* those that claim a range, by address */
  OFR_VECTOR(struct ofr_mapping *, 32) holds; /* an entry for each reference taken or dropped */
  OFR_VECTOR(struct ofr_overlay, 2) overlays;
  OFR_VECTOR(struct ofr_attachment, 2) displaced; /* by the region's own, until the region ends */
  /* The block that neighbouring groups share, while they are being created. */
  struct ofr_overlay cluster;
  /* A pointer that the region follows and whose target is not present, or null. */
  const char *stray;
  bool in_place;  /* its region has OFFRAMP_REGION_IN_PLACE */
  bool on_host;   /* that region needs the host's own addresses */
  bool postpones; /* it leaves the uploads of large new mappings to ofr_run_in_slices */
};

/* Pieces order[first] to order[last - 1]. */
struct ofr_group {
  size_t first, last;
  struct ofr_range host;
};

/* ---- plan.c ---- */

void ofr_start_plan(struct ofr_plan *plan, enum ofr_counter counter, struct ofr_queue *queue,
                    const struct offramp_site *site);
void ofr_finish_plan(struct ofr_plan *plan);
bool ofr_has_valid_length(const struct offramp_map *map);
void ofr_add_maps(struct ofr_plan *plan, const struct offramp_map *maps, int64_t count);
/* Takes the lock for STEP, and then waits for its work unless that is async. */
typedef void ofr_step(struct ofr_plan *plan);
void ofr_carry_out(struct ofr_plan *plan, ofr_step *step);
/* Expands sections of several dimensions, and sorts.  No piece may be added afterwards. */
void ofr_order_pieces(struct ofr_plan *plan);
/* Moves GROUP, which starts as zeros, to the next one. */
bool ofr_next_group(const struct ofr_plan *plan, struct ofr_group *group);
/* Whether PIECE asks for its range to be present, and does not merely look for a mapping. */
bool ofr_claims(const struct ofr_piece *piece);
/* Whether a region follows the pointer of PIECE to data of unknown extent. */
bool ofr_is_followed_blindly(const struct ofr_piece *piece);
/* The mapping that a piece that claims nothing refers to, or null. */
struct ofr_mapping *ofr_look_up(const struct ofr_plan *plan, const struct ofr_piece *piece);
/* How many references a group takes or drops. */
int64_t ofr_references(const struct ofr_plan *plan, const struct ofr_group *group);
/* Moves what the group's pieces with FLAG name within MAPPING, each byte once. */
void ofr_move_group(struct ofr_plan *plan, const struct ofr_group *group, int64_t flag,
                    enum ofr_move move, const struct ofr_mapping *mapping);
void ofr_move_group_by(struct ofr_mover *mover, struct ofr_plan *plan,
                       const struct ofr_group *group, int64_t flag, enum ofr_move move,
                       const struct ofr_mapping *mapping);
_Noreturn void ofr_report_absent(const struct ofr_plan *plan, const struct ofr_piece *piece);
_Noreturn void ofr_report_partial(const struct ofr_plan *plan, const struct ofr_piece *piece);

/* ---- enter.c ---- */

void ofr_enter(struct ofr_plan *plan);
/* Device memory for HOST, with the same alignment. */
struct ofr_overlay ofr_take_memory_for(struct ofr_plan *plan, struct ofr_range host,
                                       const char *name);
/* How far into its device memory HOST starts. */
size_t ofr_kept_offset(const struct ofr_plan *plan, struct ofr_range host);

/* ---- reserve.c ---- */

/* Once a region's ranges are inferred: uses the reserves that it needs, and empties the others. */
void ofr_settle_reserves(struct ofr_plan *plan);

/* ---- pack.c ---- */

/* Tries to make the plan's cluster a slot for GROUP, which is absent. */
bool ofr_pack_group(struct ofr_plan *plan, const struct ofr_group *group);
void ofr_send_pack(struct ofr_plan *plan);

/* ---- leave.c ---- */

void ofr_leave(struct ofr_plan *plan); /* what ofr_enter began */
void ofr_exit(struct ofr_plan *plan);  /* with a new plan, for the dynamic counter */
void ofr_update(struct ofr_plan *plan);

/* ---- attach.c ---- */

void ofr_attach_pieces(struct ofr_plan *plan);
void ofr_detach_pieces(struct ofr_plan *plan);
/* After a region: gives the host what it has stored in the attached pointers of its data. */
void ofr_share_pointers(struct ofr_plan *plan);
/* Adds a piece for the target of the pointer at LOCATION, which may have no extent, unless the
   device's copy of that pointer is in use already.  Returns whether it did. */
bool ofr_add_member(struct ofr_plan *plan, const char *name, void **location,
                    struct ofr_range target, int64_t flags);

/* ---- overlay.c ---- */

ptrdiff_t ofr_add_overlay(struct ofr_plan *plan, const struct ofr_group *group);
void ofr_add_private_copy(struct ofr_plan *plan, struct ofr_piece *piece);
void ofr_gather_overlays(struct ofr_plan *plan);
void ofr_scatter_overlays(struct ofr_plan *plan);

#endif
