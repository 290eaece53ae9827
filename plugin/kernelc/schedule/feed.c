/* Bringing a tile's operands from memory through scratchpad to each lane's registers.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/schedule/feed.h"
#include "kernelc/schedule/widen.h"

enum { LONGEST_PIECE = 4 };

/* A few elements that are neighbours in memory, which one lane fetches. */
struct piece {
  struct ir_expr *across, *turn; /* its place in the slab, i32 */
  struct ir_expr *held;          /* private memory */
  struct ir_var *source;
};

struct feed {
  const struct tiling *tiling;
  const struct operand *operand;
  unsigned size, length; /* of an element in bytes, and of a piece in elements */
  bool runs_across;      /* pieces lie across the tile, and not along the inner loop */
  struct ir_expr *scratchpad, *origin, *inside;
  IR_VEC(struct piece *) pieces;
};

struct ir_expr *place_in_tile(const struct tiling *tiling, struct ir_expr *place, unsigned index) {
  unsigned run = tiling->run;
  return ir_binary_int(IR_ADD, ir_binary_int(IR_MUL, place, run),
                       index / run * run * TILE_SIDE_LANES + index % run);
}

/* Padding puts a piece that runs along the inner loop in different banks. */
static unsigned row_bytes(const struct tiling *tiling, const struct operand *operand) {
  return tile_width(tiling, operand->follows) * ir_type_bytes(operand->type) + WIDEST_ACCESS;
}

int64_t feed_scratchpad_bytes(const struct tiling *tiling, const struct operand *operand) {
  return 2L * tiling->depth * row_bytes(tiling, operand);
}

/* The address for TURN and ACROSS; constants added to it later become immediate offsets. */
static struct ir_expr *in_scratchpad(struct ir_builder *b, const struct feed *feed,
                                     struct ir_expr *buffer, struct ir_expr *turn,
                                     struct ir_expr *across) {
  struct ir_expr *row = plus(ir_binary_int(IR_MUL, buffer, feed->tiling->depth), turn);
  return ir_let(b, NULL,
                ir_offset(feed->scratchpad,
                          plus(ir_binary_int(IR_MUL, row, row_bytes(feed->tiling, feed->operand)),
                               ir_binary_int(IR_MUL, across, feed->size))));
}

static struct ir_expr *turns_later(const struct feed *feed, struct ir_expr *address,
                                   struct ir_expr *turns) {
  return ir_offset(address,
                   ir_binary_int(IR_MUL, wide(turns), row_bytes(feed->tiling, feed->operand)));
}

static void add_piece(struct ir_builder *b, struct feed *feed, struct ir_expr *index) {
  const struct operand *operand = feed->operand;
  unsigned span =
      feed->runs_across ? tile_width(feed->tiling, operand->follows) : feed->tiling->depth;
  struct ir_expr *line = ir_let(b, NULL, quotient(index, small(span / feed->length)));
  struct ir_expr *start = ir_let(
      b, NULL,
      ir_binary_int(IR_MUL, ir_binary_int(IR_AND, index, span / feed->length - 1), feed->length));
  struct piece *piece = IR_NEW(struct piece);
  unsigned bytes = feed->size * feed->length;
  *piece = (struct piece){feed->runs_across ? start : line, feed->runs_across ? line : start,
                          ir_emit_alloc(b, "piece", IR_SPACE_PRIVATE, number(bytes), bytes),
                          ir_new_var(b->function, IR_PTR, "source")};
  ir_emit_assign(b, piece->source,
                 ir_offset(feed->origin, plus(times(wide(piece->across), operand->across),
                                              times(wide(piece->turn), operand->along))));
  IR_PUSH(feed->pieces, piece);
}

struct feed *feed_start(struct ir_builder *b, const struct tiling *tiling,
                        const struct operand *operand, struct ir_expr *origin,
                        struct ir_expr *inside) {
  struct feed *feed = IR_NEW(struct feed);
  unsigned size = ir_type_bytes(operand->type);
  *feed = (struct feed){
      tiling, operand, size, LONGEST_PIECE, ir_is_int(operand->across, size), .inside = inside};
  unsigned per_lane = tile_width(tiling, operand->follows) * tiling->depth / TILE_LANES;
  while (feed->length > per_lane || feed->length * size > WIDEST_ACCESS)
    feed->length /= 2;
  feed->origin = ir_let(b, "origin", origin);
  feed->scratchpad = ir_emit_alloc(b, access_name(operand->load), IR_SPACE_SCRATCHPAD,
                                   number(feed_scratchpad_bytes(tiling, operand)), WIDEST_ACCESS);
  for (unsigned p = 0; p < per_lane / feed->length; p++)
    add_piece(b, feed, ir_binary_int(IR_ADD, ir_position(IR_LANE), (int64_t)p * TILE_LANES));
  return feed;
}

static struct ir_expr *stride_in_piece(const struct feed *feed) {
  return feed->runs_across ? feed->operand->across : feed->operand->along;
}

static bool is_contiguous(const struct feed *feed) {
  return ir_is_int(stride_in_piece(feed), feed->size);
}

struct ir_expr *feed_is_regular(const struct feed *feed) {
  struct ir_expr *is_whole =
      ir_binary_int(IR_GE, feed->inside, tile_width(feed->tiling, feed->operand->follows));
  if (!is_contiguous(feed))
    return is_whole;
  struct ir_expr *between = feed->runs_across ? feed->operand->along : feed->operand->across;
  struct ir_expr *skew = ir_binary_int(IR_AND, ir_binary(IR_OR, wide(feed->origin), between),
                                       (int64_t)feed->size * feed->length - 1);
  return also(is_whole, ir_binary_int(IR_EQ, skew, 0));
}

static void fetch_element(struct ir_builder *b, const struct feed *feed, const struct piece *piece,
                          unsigned index) {
  struct ir_expr *address =
      ir_offset(ir_ref(piece->source), times(stride_in_piece(feed), number(index)));
  ir_emit_store(b, element(piece->held, feed->operand->type, number(index)),
                load_operand(b, feed->operand, address));
}

void feed_fetch_whole(struct ir_builder *b, const struct feed *feed) {
  IR_EACH (piece, feed->pieces) {
    if (is_contiguous(feed))
      emit_wide_copy(b, piece->held, ir_ref(piece->source), feed->size * feed->length)
          ->copy.from.read_only = feed->operand->load->memory->read_only;
    for (unsigned e = 0; !is_contiguous(feed) && e < feed->length; e++)
      fetch_element(b, feed, piece, e);
  }
}

void feed_fetch_edge(struct ir_builder *b, const struct feed *feed, struct ir_expr *turns) {
  enum ir_type type = feed->operand->type;
  IR_EACH (piece, feed->pieces)
    for (unsigned e = 0; e < feed->length; e++) {
      struct ir_expr *across = ir_binary_int(IR_ADD, piece->across, feed->runs_across ? e : 0);
      struct ir_expr *turn = ir_binary_int(IR_ADD, piece->turn, feed->runs_across ? 0 : e);
      ir_emit_store(b, element(piece->held, type, number(e)), ir_zero(type));
      struct ir_builder exists = when(b, also(below(across, feed->inside), below(turn, turns)));
      fetch_element(&exists, feed, piece, e);
    }
}

void feed_stash(struct ir_builder *b, const struct feed *feed, struct ir_expr *buffer) {
  enum ir_type type = feed->operand->type;
  IR_EACH (piece, feed->pieces) {
    struct ir_expr *first = in_scratchpad(b, feed, buffer, piece->turn, piece->across);
    if (feed->runs_across)
      emit_wide_copy(b, first, piece->held, feed->size * feed->length);
    for (unsigned e = 0; !feed->runs_across && e < feed->length; e++)
      ir_emit_store(b, turns_later(feed, first, number(e)),
                    ir_emit_load(b, type, element(piece->held, type, number(e))));
    ir_emit_assign(
        b, piece->source,
        ir_offset(ir_ref(piece->source), times(feed->operand->along, number(feed->tiling->depth))));
  }
}

void feed_read(struct ir_builder *b, const struct feed *feed, struct ir_expr *buffer,
               struct ir_expr *turn, struct ir_expr *place, struct ir_expr **values) {
  const struct tiling *tiling = feed->tiling;
  enum ir_type type = feed->operand->type;
  unsigned bytes = tiling->run * feed->size;
  struct ir_expr *own = turns_later(
      feed, in_scratchpad(b, feed, buffer, small(0), place_in_tile(tiling, place, 0)), turn);
  for (unsigned first = 0; first < tiling->per_lane[feed->operand->follows]; first += tiling->run) {
    struct ir_expr *run = ir_emit_alloc(b, "run", IR_SPACE_PRIVATE, number(bytes), bytes);
    emit_wide_copy(b, run, element(own, type, place_in_tile(tiling, number(0), first)), bytes);
    for (unsigned e = 0; e < tiling->run; e++)
      values[first + e] = ir_emit_load(b, type, element(run, type, number(e)));
  }
}
