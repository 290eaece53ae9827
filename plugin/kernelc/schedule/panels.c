/* A band with reuse on host threads: blocks of points in vector registers.
   SPDX-License-Identifier: GPL-3.0-or-later

   The operands that follow the columns are first copied into panels, so that a block reads them
   in order whatever their layout.  Those that follow the rows are read where they lie. */
#include "kernelc/schedule/blocks.h"
#include "kernelc/schedule/host.h"

/* Rows enough to repay the copying of a panel, and few enough to stay in cache for the next. */
enum { MOST_ROWS = 240, MOST_BLOCK_ROWS = 8 };

struct panels {
  const struct reuse *reuse;
  unsigned rows, columns; /* of a block */
  struct point corner;
  struct ir_expr *inside[2];
  struct ir_expr *copies[MOST_OPERANDS];
};

static struct ir_builder each_below(struct ir_builder *b, const char *name, struct ir_expr *count,
                                    struct ir_expr **index) {
  struct ir_stmt *loop = ir_emit_for(b, name, number(0), wide(count), NULL);
  *index = ir_ref(loop->dest);
  return ir_inside(b, &loop->body);
}

static struct point moved(const struct panels *p, struct ir_expr *row, struct ir_expr *column) {
  struct point point = p->corner;
  point.along[p->reuse->axes[ROWS]] = plus(point.along[p->reuse->axes[ROWS]], row);
  point.along[p->reuse->axes[COLUMNS]] = plus(point.along[p->reuse->axes[COLUMNS]], column);
  return point;
}

static struct ir_expr *in_panel(const struct panels *p, size_t operand, struct ir_expr *turn,
                                struct ir_expr *column) {
  return element(p->copies[operand], p->reuse->operands.items[operand]->type,
                 plus(times(turn, number(p->columns)), column));
}

static void copy_panel(struct ir_builder *b, const struct panels *p, size_t which) {
  const struct operand *operand = p->reuse->operands.items[which];
  struct ir_expr *origin = ir_let(b, "origin", operand_address(p->reuse, operand, p->corner));
  struct ir_stmt *is_whole = ir_emit_if(b, ir_binary_int(IR_EQ, p->inside[COLUMNS], p->columns));
  for (int whole = 0; whole < 2; whole++) {
    struct ir_builder branch = ir_inside(b, whole ? &is_whole->body : &is_whole->orelse);
    struct ir_expr *turn;
    struct ir_expr *column;
    struct ir_builder in_turn = each_below(&branch, "turn", p->reuse->sweep->axis.trips, &turn);
    struct ir_builder inside = each_below(&in_turn, "column", number(p->columns), &column);
    in_turn.list->items[0]->loop.facts.simd = true;
    struct ir_expr *source =
        whole ? column : least(column, minus(wide(p->inside[COLUMNS]), number(1)));
    struct ir_expr *bytes = plus(times(turn, operand->along), times(source, operand->across));
    ir_emit_store(&inside, in_panel(p, which, turn, column),
                  load_operand(&inside, operand, ir_offset(origin, bytes)));
  }
}

static struct ir_expr *slot(const struct panels *p, struct ir_expr *row, struct ir_expr *column) {
  return plus(times(row, number(p->columns)), column);
}

/* Rows past the edge repeat the last one, and their results are dropped. */
static void sweep_block(struct ir_builder *b, const struct panels *p, const struct held *held,
                        struct ir_expr *top, struct ir_expr *rows) {
  const struct reuse *reuse = p->reuse;
  struct ir_expr *starts[MOST_BLOCK_ROWS][MOST_OPERANDS];
  struct ir_expr *values[MOST_BLOCK_ROWS][MOST_OPERANDS];
  for (unsigned r = 0; r < p->rows; r++)
    for (size_t o = 0; o < reuse->operands.count; o++) {
      struct point point = moved(p, plus(top, least(number(r), minus(rows, number(1)))), number(0));
      starts[r][o] = ir_let(b, NULL, operand_address(reuse, reuse->operands.items[o], point));
    }
  struct ir_expr *turn;
  struct ir_builder in_turn = each_below(b, "turn", reuse->sweep->axis.trips, &turn);
  ir_last(*b->list)->loop.facts.unroll = 1;
  for (unsigned r = 0; r < p->rows; r++)
    for (size_t o = 0; o < reuse->operands.count; o++) {
      const struct operand *operand = reuse->operands.items[o];
      if (operand->follows == ROWS)
        values[r][o] =
            load_operand(&in_turn, operand, ir_offset(starts[r][o], times(turn, operand->along)));
    }
  for (unsigned r = 0; r < p->rows; r++) {
    struct ir_expr *column;
    struct ir_builder inside = each_below(&in_turn, "column", number(p->columns), &column);
    ir_last(*in_turn.list)->loop.facts.simd = true;
    for (size_t o = 0; o < reuse->operands.count; o++)
      if (reuse->operands.items[o]->follows == COLUMNS)
        values[r][o] =
            ir_emit_load(&inside, reuse->operands.items[o]->type, in_panel(p, o, turn, column));
    struct ir_renaming renaming =
        resume_iteration(&inside, reuse->sweep, moved(p, plus(top, number(r)), column));
    held_restore(&inside, held, &renaming, slot(p, number(r), column));
    emit_step(&inside, reuse, &renaming, turn, values[r]);
    held_save(&inside, held, &renaming, slot(p, number(r), column), ir_assigned(reuse->step));
  }
}

static void run_block(struct ir_builder *b, const struct panels *p, partial_list partials,
                      struct ir_expr *top) {
  int64_t points = (int64_t)p->rows * p->columns;
  struct ir_expr *rows =
      ir_let(b, "rows", least(minus(wide(p->inside[ROWS]), top), number(p->rows)));
  struct held held = held_arrays(b, p->reuse->sweep, points);
  for (size_t v = 0; v < held.arrays.count; v++) {
    enum ir_type type = p->reuse->sweep->held.items[v]->type;
    struct ir_expr *index;
    struct ir_builder inside = each_below(b, "point", number(points), &index);
    ir_emit_store(&inside, element(held.arrays.items[v], type, index), ir_zero(type));
  }
  for (int is_finish = 0; is_finish < 2; is_finish++) {
    if (is_finish)
      sweep_block(b, p, &held, top, rows);
    struct ir_expr *row;
    struct ir_expr *column;
    struct ir_builder in_row = each_below(b, "row", rows, &row);
    struct ir_builder inside = each_below(&in_row, "column", p->inside[COLUMNS], &column);
    in_row.list->items[0]->loop.facts.parallel = !partials.count;
    struct point point = moved(p, plus(top, row), column);
    if (is_finish)
      held_finish(&inside, &held, partials, point, slot(p, row, column));
    else
      held_start(&inside, &held, point, slot(p, row, column));
  }
}

/* The accumulators take half of AVX-512's registers, or three quarters of AVX2's. */
static void size_block(struct panels *p, enum offramp_simd simd) {
  unsigned widest = 1;
  IR_EACH (var, p->reuse->sweep->held)
    widest = ir_type_bytes(var->type) > widest ? ir_type_bytes(var->type) : widest;
  unsigned rows = simd == OFFRAMP_SIMD_AVX512 ? MOST_BLOCK_ROWS : 6;
  size_t arrays = p->reuse->sweep->held.count;
  p->columns = (simd == OFFRAMP_SIMD_AVX512 ? 128 : 64) / (widest < 4 ? 4 : widest);
  p->rows = rows > arrays ? rows / (unsigned)arrays : 1;
}

void emit_panels(struct ir_builder *b, const struct reuse *reuse, partial_list partials,
                 struct share share, enum offramp_simd simd) {
  const struct band *band = reuse->sweep->band;
  struct panels p = {.reuse = reuse};
  size_block(&p, simd);
  for (size_t o = 0; o < reuse->operands.count; o++)
    if (reuse->operands.items[o]->follows == COLUMNS)
      p.copies[o] = ir_emit_alloc(
          b, "panel", IR_SPACE_UNKNOWN,
          times(reuse->sweep->axis.trips,
                number((int64_t)p.columns * ir_type_bytes(reuse->operands.items[o]->type))),
          64);
  struct blocking blocking = {{reuse->axes[ROWS], reuse->axes[COLUMNS]},
                              {number(MOST_ROWS), number(p.columns)}};
  struct ir_expr *count = ir_let(b, "blocks", block_count(band, &blocking));
  struct ir_builder inside = each_block(
      b, band, &blocking, share_boundary(count, share.part, share.parts),
      share_boundary(count, plus(share.part, number(1)), share.parts), NULL, &p.corner, p.inside);
  for (size_t o = 0; o < reuse->operands.count; o++)
    if (p.copies[o])
      copy_panel(&inside, &p, o);
  struct ir_stmt *tops =
      ir_emit_for(&inside, "top", number(0), wide(p.inside[ROWS]), number(p.rows));
  struct ir_builder block = ir_inside(b, &tops->body);
  run_block(&block, &p, partials, ir_ref(tops->dest));
}
