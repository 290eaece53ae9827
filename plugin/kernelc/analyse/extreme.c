/* The least and greatest values that polynomials take as loops run.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/analyse/extreme.h"
#include "ir/build.h"

static void add_limits(poly_list *limits, struct scope *scope, struct ir_expr *bound,
                       const struct ir_stmt *use, enum side side) {
  const struct poly *limit = poly_of(scope, bound, use);
  if (limit) {
    IR_PUSH(*limits, side == HIGHEST ? poly_sub(limit, poly_constant(1)) : limit);
    return;
  }
  struct ir_stmt *definition = reaching_assignment(bound, use);
  if (definition) {
    add_limits(limits, scope, definition->value, definition, side);
  } else if (ir_applies(bound, side == HIGHEST ? IR_MIN : IR_MAX)) {
    add_limits(limits, scope, bound->apply.args[0], use, side);
    add_limits(limits, scope, bound->apply.args[1], use, side);
  }
}

poly_list counter_limits(struct scope *scope, const struct ir_stmt *loop, enum side side) {
  poly_list limits = {0};
  add_limits(&limits, scope, side == HIGHEST ? loop->loop.upper : loop->loop.lower, loop, side);
  return limits;
}

const struct poly *trip_count(struct scope *scope, const struct ir_stmt *loop) {
  return poly_sub(poly_of(scope, loop->loop.upper, loop), poly_of(scope, loop->loop.lower, loop));
}

/* A limit that moves with an outer counter is the one that keeps blocks of a range apart. */
static const struct poly *best_limit(struct scope *scope, const struct ir_stmt *loop,
                                     enum side side) {
  const struct poly *best = NULL;
  IR_EACH (limit, counter_limits(scope, loop, side))
    if (!best || poly_varies(scope, limit))
      best = limit;
  return best;
}

bool poly_tends_negative(const struct poly *poly) {
  int64_t value;
  if (poly_is_constant(poly, &value))
    return value < 0;
  IR_EACH (term, poly->terms)
    if (term->degree && term->coefficient > 0)
      return false;
  return true;
}

static struct ir_stmt *last_loop_in(const struct scope *scope, const struct poly *poly,
                                    const struct ir_stmt *outermost) {
  struct ir_stmt *last = NULL;
  IR_EACH (term, poly->terms)
    for (unsigned f = 0; f < term->degree; f++) {
      struct ir_stmt *loop = counted_loop(scope, term->factors[f]);
      if (loop && ir_encloses(outermost, loop) && (!last || loop->order > last->order))
        last = loop;
    }
  return last;
}

/* A loop's bounds mention only loops that start before it, so the last one goes first. */
const struct poly *poly_extreme(struct scope *scope, const struct poly *poly, enum side side,
                                const struct ir_stmt *outermost, poly_list *nonnegative) {
  for (struct ir_stmt *loop; poly && (loop = last_loop_in(scope, poly, outermost));) {
    const struct poly *slope = poly_coefficient(poly, loop->dest);
    if (!slope || poly_varies(scope, slope))
      return NULL;
    bool falls = poly_tends_negative(slope);
    IR_PUSH(*nonnegative, falls ? poly_scale(slope, -1) : slope);
    enum side end = falls == (side == LOWEST) ? HIGHEST : LOWEST;
    poly = poly_substitute(poly, loop->dest, best_limit(scope, loop, end));
  }
  return poly;
}

/* Whether POLY is a positive multiple of KNOWN, which is not negative, plus a constant >= 0. */
static bool follows_from(const struct poly *poly, const struct poly *known) {
  IR_EACH (theirs, known->terms)
    IR_EACH (own, poly->terms)
      if (own->degree && term_same_factors(own, theirs)) {
        int64_t ratio = own->coefficient / theirs->coefficient;
        int64_t rest;
        return ratio > 0 && poly_is_constant(poly_sub(poly, poly_scale(known, ratio)), &rest) &&
               rest >= 0;
      }
  return false;
}

bool poly_is_nonnegative_at(struct scope *scope, const struct poly *poly,
                            const struct ir_stmt *stmt) {
  int64_t value;
  if (poly_is_constant(poly, &value))
    return value >= 0;
  for (const struct ir_stmt *loop = stmt->parent; loop != scope->stmt->parent;
       loop = loop->parent) {
    if (loop->kind != IR_FOR)
      continue;
    const struct poly *later_trips = poly_sub(trip_count(scope, loop), poly_constant(1));
    if (later_trips && follows_from(poly, later_trips))
      return true;
  }
  return false;
}

struct ir_expr *all_nonnegative(poly_list polys) {
  struct ir_expr *test = ir_int(IR_BOOL, 1);
  IR_EACH (poly, polys)
    test = ir_binary(IR_AND, test, ir_binary_int(IR_GE, poly_expr(poly), 0));
  return test;
}
