/* Bringing a tile's operands from memory through scratchpad to each lane's registers.
   SPDX-License-Identifier: GPL-3.0-or-later

   A slab is a few turns of the inner loop for the whole width of a tile.  The next slab waits in
   registers while this one is used, and there are two in scratchpad, so one barrier a slab does. */
#ifndef OFFRAMP_SCHEDULE_FEED_H
#define OFFRAMP_SCHEDULE_FEED_H

#include "kernelc/schedule/reuse.h"

enum { TILE_LANES = 256, TILE_SIDE_LANES = 16, MOST_PER_LANE = 8 };

struct tiling {
  unsigned per_lane[2]; /* points in each direction */
  unsigned run;         /* of which so many are neighbours */
  unsigned depth;       /* turns in a slab */
};

struct feed;

static inline unsigned tile_width(const struct tiling *tiling, enum direction direction) {
  return TILE_SIDE_LANES * tiling->per_lane[direction];
}

/* Where, in a direction, point number INDEX of the lane at PLACE lies in the tile. */
struct ir_expr *place_in_tile(const struct tiling *tiling, struct ir_expr *place, unsigned index);

int64_t feed_scratchpad_bytes(const struct tiling *tiling, const struct operand *operand);

/* ORIGIN is the operand's address at the tile's corner, and INSIDE, an i32, is how much of the
   tile's width exists. */
struct feed *feed_start(struct ir_builder *b, const struct tiling *tiling,
                        const struct operand *operand, struct ir_expr *origin,
                        struct ir_expr *inside);
/* Whether the tile allows this feed its wide loads. */
struct ir_expr *feed_is_regular(const struct feed *feed);
/* Loads the next slab, which must be whole and regular. */
void feed_fetch_whole(struct ir_builder *b, const struct feed *feed);
/* Loads the next slab, of which TURNS, an i32, exist. */
void feed_fetch_edge(struct ir_builder *b, const struct feed *feed, struct ir_expr *turns);
/* Stores what was fetched in BUFFER, 0 or 1, and moves on. */
void feed_stash(struct ir_builder *b, const struct feed *feed, struct ir_expr *buffer);
/* Fills VALUES with what the lane at PLACE needs for TURN of the slab in BUFFER. */
void feed_read(struct ir_builder *b, const struct feed *feed, struct ir_expr *buffer,
               struct ir_expr *turn, struct ir_expr *place, struct ir_expr **values);

#endif
