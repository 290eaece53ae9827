/* A band's iterations dealt out one by one to a team of lanes.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/schedule/flat.h"

/* The lanes that access memory together, and a row long enough to be padded to a multiple. */
enum { WARP = 32, LONG_ROW = 8 * WARP };

struct box {
  struct ir_expr *sizes[MAX_BAND], *total;
};

static void find_total(struct ir_builder *b, struct box *box, unsigned rank) {
  box->total = number(1);
  for (unsigned a = 0; a < rank; a++)
    box->total = times(box->total, box->sizes[a]);
  box->total = ir_let(b, "total", box->total);
}

static struct box measure(struct ir_builder *b, const struct band *band) {
  struct box box = {0};
  for (unsigned a = 0; a < band->rank; a++)
    box.sizes[a] = ir_let(b, "size", band->axes[a].trips);
  find_total(b, &box, band->rank);
  return box;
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
  emit_iteration(&inside, band, partials, point_at(&inside, band->rank, box->sizes, index));
}

static void several_at_once(struct ir_builder *b, const struct band *band, partial_list partials,
                            const struct interleaving *plan, struct team team) {
  struct box box = measure(b, band);
  struct ir_expr *turn = ir_let(b, "turn", times(team.size, number(plan->copies)));
  struct ir_expr *end = ir_let(b, "end", minus(box.total, minus(turn, team.size)));
  struct ir_var *next = ir_new_var(b->function, IR_I64, "next");
  ir_emit_assign(b, next, team.member);
  struct ir_expr *index;
  struct ir_builder inside = each(b, team.member, end, turn, &index);
  struct point points[MAX_COPIES];
  for (unsigned copy = 0; copy < plan->copies; copy++)
    points[copy] =
        point_at(&inside, band->rank, box.sizes, plus(index, times(team.size, number(copy))));
  emit_interleaved(&inside, band, partials, plan, points);
  ir_emit_assign(&inside, next, plus(index, turn));
  one_by_one(b, band, partials, &box, (struct team){ir_let(b, NULL, ir_ref(next)), team.size});
}

static void in_strips(struct ir_builder *b, const struct band *band, partial_list partials,
                      const struct interleaving *plan, struct team team) {
  unsigned row_axis = band->rank - 2;
  struct box box = measure(b, band);
  struct ir_expr *length = box.sizes[row_axis + 1];
  /* A stencil's rows start past their halo.  Warps that start before it use whole cache lines. */
  struct ir_expr *is_long = at_least(length, number(LONG_ROW));
  struct ir_expr *skew =
      ir_let(b, "skew",
             ir_select(is_long, ir_binary_int(IR_AND, band->axes[row_axis + 1].lower, WARP - 1),
                       number(0)));
  box.sizes[row_axis + 1] =
      ir_let(b, "size", ir_select(is_long, rounded_up(plus(length, skew), WARP), length));
  box.sizes[row_axis] = ir_let(b, "strips", ir_ceil_div(box.sizes[row_axis], number(plan->copies)));
  find_total(b, &box, band->rank);
  struct ir_expr *index;
  struct ir_builder inside = each(b, team.member, box.total, team.size, &index);
  struct point corner = point_at(&inside, band->rank, box.sizes, index);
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
  team = (struct team){ir_let(b, "member", team.member), ir_let(b, "team", team.size)};
  if (plan->along_rows) {
    in_strips(b, band, partials, plan, team);
  } else if (plan->copies > 1) {
    several_at_once(b, band, partials, plan, team);
  } else {
    struct box box = measure(b, band);
    one_by_one(b, band, partials, &box, team);
  }
}
