/* A band's iterations dealt out one by one to a team of lanes.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/schedule/flat.h"
#include "kernelc/schedule/widen.h"

/* The lanes that access memory together, and a row long enough to be padded to a multiple. */
enum { WARP = 32, LONG_ROW = 8 * WARP };

struct box {
  struct ir_expr *sizes[MAX_BAND], *total;
  /* To divide an index below 2^31 by a size; null where the driver cannot work them out. */
  struct ir_expr *multipliers[MAX_BAND], *shifts[MAX_BAND];
};

/* With S bits in SIZE - 1, the multiplier 2^(31 + S) / SIZE, rounded up, fits 32 bits and is off
   by less than 2^-31 / SIZE, which no such index can carry to the next whole number. */
static void prepare_division(struct ir_builder *host, struct box *box, unsigned axis,
                             struct ir_expr *size) {
  size = ir_let(host, NULL, count_up_to(size, number(INT32_MAX)));
  struct ir_expr *odd = ir_convert(IR_U32, minus(times(size, number(2)), number(1)));
  struct ir_expr *shift = minus(small(62), ir_apply(IR_LEADING_ZEROS, IR_I32, odd, NULL, NULL));
  box->shifts[axis] = ir_let(host, "shift", shift);
  struct ir_expr *power = ir_apply(IR_SHL, IR_I64, number(1), box->shifts[axis], NULL);
  box->multipliers[axis] = ir_let(host, "multiplier", ir_convert(IR_U32, ir_ceil_div(power, size)));
}

static bool driver_knows(const struct launch *launch, struct ir_expr *value) {
  return launch && ir_expr_equal(guess(launch, value), value);
}

static struct box box_of(struct ir_builder *b, unsigned rank, struct ir_expr *const *sizes,
                         struct launch *launch) {
  struct box box = {.total = number(1)};
  for (unsigned a = 0; a < rank; a++) {
    if (a && sizes[a]->kind != IR_INT && driver_knows(launch, sizes[a]))
      prepare_division(&launch->host, &box, a, sizes[a]);
    box.sizes[a] = ir_let(b, "size", sizes[a]);
    box.total = times(box.total, box.sizes[a]);
  }
  box.total = ir_let(b, "total", box.total);
  return box;
}

static struct box measure(struct ir_builder *b, const struct band *band, struct team team) {
  struct ir_expr *sizes[MAX_BAND] = {0};
  for (unsigned a = 0; a < band->rank; a++)
    sizes[a] = band->axes[a].trips;
  return box_of(b, band->rank, sizes, team.launch);
}

/* As point_at, in 32 bits and with no division, for a box of under 2^31 points. */
static struct point small_point_at(struct ir_builder *b, unsigned rank, const struct box *box,
                                   struct ir_expr *index) {
  struct point point = {0};
  index = ir_let(b, NULL, ir_convert(IR_U32, index));
  for (unsigned a = rank - 1; a > 0; a--) {
    struct ir_expr *size = ir_convert(IR_U32, box->sizes[a]);
    struct ir_expr *rest = ir_binary(IR_DIV, index, size);
    if (box->multipliers[a]) {
      struct ir_expr *product =
          times(ir_convert(IR_U64, index), ir_convert(IR_U64, box->multipliers[a]));
      rest = ir_convert(IR_U32, ir_apply(IR_SHR, IR_U64, product, box->shifts[a], NULL));
    }
    rest = ir_let(b, NULL, rest);
    point.along[a] = wide(minus(index, times(rest, size)));
    index = rest;
  }
  point.along[0] = wide(index);
  return point;
}

static struct ir_expr *is_small(const struct box *box) {
  return ir_binary_int(IR_LE, box->total, INT32_MAX);
}

static struct point any_point_at(struct ir_builder *b, unsigned rank, const struct box *box,
                                 struct ir_expr *index) {
  if (rank == 1)
    return (struct point){.along = {index}};
  struct ir_stmt *choice = ir_emit_if(b, is_small(box));
  struct ir_builder narrow = ir_inside(b, &choice->body);
  struct ir_builder general = ir_inside(b, &choice->orelse);
  struct point quick = small_point_at(&narrow, rank, box, index);
  struct point slow = point_at(&general, rank, box->sizes, index);
  struct point point = {0};
  for (unsigned a = 0; a < rank; a++) {
    point.along[a] = ir_ref(ir_new_var(b->function, IR_I64, NULL));
    ir_emit_assign(&narrow, point.along[a]->var, quick.along[a]);
    ir_emit_assign(&general, point.along[a]->var, slow.along[a]);
  }
  return point;
}

static struct ir_builder each(struct ir_builder *b, struct ir_expr *from, struct ir_expr *to,
                              struct ir_expr *step, struct ir_expr **index) {
  struct ir_stmt *loop = ir_emit_for(b, "at", from, to, step);
  loop->loop.facts.unroll = 1;
  *index = ir_ref(loop->dest);
  return ir_inside(b, &loop->body);
}

static void one_by_one(struct ir_builder *b, const struct band *band, partial_list partials,
                       const struct box *box, struct team team) {
  struct ir_expr *index;
  struct ir_builder inside = each(b, team.member, box->total, team.size, &index);
  emit_iteration(&inside, band, partials, any_point_at(&inside, band->rank, box, index));
}

/* Returns how many iterations that covers: none if the arrays are not aligned. */
static struct ir_expr *in_runs(struct ir_builder *b, const struct band *band, partial_list partials,
                               const struct interleaving *plan, struct team team) {
  struct ir_expr *runs = ir_let(b, "runs",
                                ir_select(runs_are_aligned(band, plan),
                                          quotient(band_size(band), number(plan->run)), number(0)));
  struct ir_expr *index;
  struct ir_builder inside = each(b, team.member, runs, team.size, &index);
  emit_run(&inside, band, partials, plan,
           ir_let(&inside, "first", times(index, number(plan->run))));
  return times(runs, number(plan->run));
}

static void several_at_once(struct ir_builder *b, const struct band *band, partial_list partials,
                            const struct interleaving *plan, struct team team) {
  struct box box = measure(b, band, team);
  if (plan->run)
    team.member = ir_let(b, "member", plus(in_runs(b, band, partials, plan, team), team.member));
  struct ir_expr *turn = ir_let(b, "turn", times(team.size, number(plan->copies)));
  struct ir_expr *end = ir_let(b, "end",
                               ir_select(band->rank > 1 ? is_small(&box) : ir_int(IR_BOOL, 1),
                                         minus(box.total, minus(turn, team.size)), number(0)));
  struct ir_var *next = ir_new_var(b->function, IR_I64, "next");
  ir_emit_assign(b, next, team.member);
  struct ir_expr *index;
  struct ir_builder inside = each(b, team.member, end, turn, &index);
  struct point points[MAX_COPIES];
  for (unsigned copy = 0; copy < plan->copies; copy++) {
    struct ir_expr *own = plus(index, times(team.size, number(copy)));
    points[copy] = band->rank > 1 ? small_point_at(&inside, band->rank, &box, own)
                                  : any_point_at(&inside, 1, &box, own);
  }
  emit_interleaved(&inside, band, partials, plan, points);
  ir_emit_assign(&inside, next, plus(index, turn));
  one_by_one(b, band, partials, &box,
             (struct team){ir_let(b, NULL, ir_ref(next)), team.size, NULL});
}

static void in_strips(struct ir_builder *b, const struct band *band, partial_list partials,
                      const struct interleaving *plan, struct team team) {
  unsigned row_axis = band->rank - 2;
  struct ir_expr *sizes[MAX_BAND] = {0};
  for (unsigned a = 0; a < band->rank; a++)
    sizes[a] = band->axes[a].trips;
  struct ir_expr *length = band->axes[row_axis + 1].trips;
  /* A stencil's rows start past their halo.  Warps that start before it use whole cache lines. */
  struct ir_expr *is_long = at_least(length, number(LONG_ROW));
  struct ir_expr *skew = ir_select(
      is_long, ir_binary_int(IR_AND, band->axes[row_axis + 1].lower, WARP - 1), number(0));
  sizes[row_axis + 1] = ir_select(is_long, rounded_up(plus(length, skew), WARP), length);
  sizes[row_axis] = ir_ceil_div(band->axes[row_axis].trips, number(plan->copies));
  struct box box = box_of(b, band->rank, sizes, team.launch);
  struct ir_expr *index;
  struct ir_builder inside = each(b, team.member, box.total, team.size, &index);
  struct point corner = any_point_at(&inside, band->rank, &box, index);
  struct ir_expr *column = ir_let(&inside, "column", minus(corner.along[row_axis + 1], skew));
  corner.along[row_axis + 1] = column;
  inside = when(&inside, below(ir_convert(IR_U64, column), ir_convert(IR_U64, length)));
  struct ir_expr *top = ir_let(&inside, "row", times(corner.along[row_axis], number(plan->copies)));
  struct ir_expr *rows = band->axes[row_axis].trips;
  struct ir_stmt *is_whole = ir_emit_if(&inside, at_least(rows, plus(top, number(plan->copies))));

  struct point points[MAX_COPIES];
  for (unsigned copy = 0; copy < plan->copies; copy++) {
    points[copy] = corner;
    points[copy].along[row_axis] = plus(top, number(copy));
  }
  struct ir_builder whole = ir_inside(b, &is_whole->body);
  emit_interleaved(&whole, band, partials, plan, points);

  struct ir_builder edge = ir_inside(b, &is_whole->orelse);
  struct ir_builder row = each(&edge, top, rows, NULL, &corner.along[row_axis]);
  emit_iteration(&row, band, partials, corner);
}

void emit_flat(struct ir_builder *b, const struct band *band, partial_list partials,
               const struct interleaving *plan, struct team team) {
  team = (struct team){ir_let(b, "member", team.member), ir_let(b, "team", team.size), team.launch};
  if (plan->along_rows) {
    in_strips(b, band, partials, plan, team);
  } else if (plan->copies > 1) {
    several_at_once(b, band, partials, plan, team);
  } else {
    struct box box = measure(b, band, team);
    one_by_one(b, band, partials, &box, team);
  }
}
