/* Whether two accesses from the same base can touch the same bytes.
   SPDX-License-Identifier: GPL-3.0-or-later

   An offset such as i * n + j is not affine.  It is split by its symbolic strides, here n and 1,
   into subscripts that are.  If all that lies below a stride spans less than one step of it, two
   offsets can meet only when their subscripts agree.  That condition is proved here or left as a
   test for run time, and isl decides whether the subscripts can agree. */
#include "kernelc/analyse/overlap.h"
#include "ir/build.h"
#include "kernelc/analyse/extreme.h"
#include "kernelc/analyse/system.h"

#include <stdlib.h>

enum { MAX_DIMENSIONS = 8 };

struct dimension {
  struct term stride;
  unsigned loop_order;              /* of the outermost loop that moves along it */
  const struct poly *subscripts[2]; /* of each access */
};

struct question {
  struct scope *scope;
  const struct ir_stmt *loop;
  enum iterations iterations;
  const struct access *accesses[2];
  const struct poly *bytes[2];
  const struct poly *distance; /* the part of the first offset less the second that stays fixed */
  struct dimension dimensions[MAX_DIMENSIONS]; /* the last has stride 1 once they are sorted */
  unsigned rank;
};

static struct dimension *dimension_for(struct question *q, struct term stride) {
  stride.coefficient = 1;
  for (unsigned d = 0; d < q->rank; d++)
    if (term_same_factors(&q->dimensions[d].stride, &stride))
      return &q->dimensions[d];
  if (q->rank == MAX_DIMENSIONS)
    return NULL;
  q->dimensions[q->rank] =
      (struct dimension){stride, UINT32_MAX, {poly_constant(0), poly_constant(0)}};
  return &q->dimensions[q->rank++];
}

static struct ir_expr *own_counter_in(const struct question *q, const struct term *term) {
  for (unsigned f = 0; f < term->degree; f++)
    if (is_own_counter(q->scope, q->loop, term->factors[f]))
      return term->factors[f];
  return NULL;
}

static bool add_term(struct question *q, int which, const struct term *term) {
  struct ir_expr *counter = own_counter_in(q, term);
  if (!counter) {
    q->distance = poly_add(q->distance, poly_scale(poly_of_term(term), which ? -1 : 1));
    return q->distance;
  }
  struct term step = {term->coefficient, 1, {counter}};
  struct term stride;
  term_divide(term, &step, &stride);
  struct dimension *dimension = own_counter_in(q, &stride) ? NULL : dimension_for(q, stride);
  if (!dimension)
    return false;
  unsigned order = counted_loop(q->scope, counter)->order;
  dimension->loop_order = order < dimension->loop_order ? order : dimension->loop_order;
  dimension->subscripts[which] = poly_add(dimension->subscripts[which], poly_of_term(&step));
  return dimension->subscripts[which];
}

static bool split_offsets(struct question *q) {
  q->distance = poly_constant(0);
  dimension_for(q, (struct term){0});
  for (int which = 0; which < 2; which++) {
    const struct access *access = q->accesses[which];
    const struct poly *offset = poly_of_offset(q->scope, access->memory->address, access->stmt);
    q->bytes[which] = poly_of(q->scope, access->bytes, access->stmt);
    if (!offset || !q->bytes[which] || poly_varies(q->scope, q->bytes[which]))
      return false;
    IR_EACH (term, offset->terms)
      if (!add_term(q, which, term))
        return false;
  }
  return true;
}

static int outer_loop_first(const void *left, const void *right) {
  const struct dimension *a = left;
  const struct dimension *b = right;
  if (a->stride.degree != b->stride.degree)
    return a->stride.degree > b->stride.degree ? -1 : 1;
  return (a->loop_order > b->loop_order) - (a->loop_order < b->loop_order);
}

static int inner_loop_first(const void *left, const void *right) {
  const struct dimension *a = left;
  const struct dimension *b = right;
  return a->stride.degree == b->stride.degree ? outer_loop_first(b, a) : outer_loop_first(a, b);
}

/* Adds the fixed distance to the first access's subscripts: each term as whole rows of the largest
   stride that divides it, as in a[(i + 1) * n], or else all in the last, as in a[i * n + n - j]. */
static void place_distance(struct question *q, bool as_rows) {
  IR_EACH (term, q->distance->terms) {
    struct dimension *dimension = &q->dimensions[as_rows ? 0 : q->rank - 1];
    struct term rows;
    while (!term_divide(term, &dimension->stride, &rows))
      dimension++;
    dimension->subscripts[0] = poly_add(dimension->subscripts[0], poly_of_term(&rows));
  }
}

static int64_t greatest_common_divisor(int64_t a, int64_t b) {
  return b ? greatest_common_divisor(b, a % b) : llabs(a);
}

/* The least that the two offsets differ by along DIMENSION, if they differ. */
static const struct poly *smallest_step(const struct dimension *dimension) {
  int64_t divisor = 0;
  for (int which = 0; which < 2; which++)
    IR_EACH (term, dimension->subscripts[which]->terms)
      divisor = greatest_common_divisor(divisor, term->coefficient);
  return poly_scale(poly_of_term(&dimension->stride), divisor);
}

static const struct poly *offset_below(const struct question *q, unsigned dimension, int which) {
  const struct poly *offset = poly_constant(0);
  for (unsigned d = dimension + 1; d < q->rank; d++)
    offset = poly_add(offset, poly_mul(poly_of_term(&q->dimensions[d].stride),
                                       q->dimensions[d].subscripts[which]));
  return offset;
}

/* The furthest that access WHICH ends past the start of the other, within one row of DIMENSION. */
static const struct poly *reach(const struct question *q, unsigned dimension, int which,
                                poly_list *nonnegative) {
  const struct poly *end = poly_add(offset_below(q, dimension, which), q->bytes[which]);
  const struct poly *start = offset_below(q, dimension, !which);
  const struct poly *span = poly_sub(poly_extreme(q->scope, end, HIGHEST, q->loop, nonnegative),
                                     poly_extreme(q->scope, start, LOWEST, q->loop, nonnegative));
  return poly_extreme(q->scope, span, HIGHEST, q->scope->stmt, nonnegative);
}

/* The test that no row runs into the next. */
static struct ir_expr *rows_stay_apart(const struct question *q) {
  poly_list nonnegative = {0};
  for (unsigned d = 0; d + 1 < q->rank; d++)
    for (int which = 0; which < 2; which++) {
      const struct poly *slack =
          poly_sub(smallest_step(&q->dimensions[d]), reach(q, d, which, &nonnegative));
      if (!slack || poly_tends_negative(slack) || poly_varies(q->scope, slack))
        return NULL;
      IR_PUSH(nonnegative, slack);
    }
  poly_list unproved = {0};
  IR_EACH (poly, nonnegative)
    if (!poly_is_nonnegative_at(q->scope, poly, q->accesses[0]->stmt) &&
        !poly_is_nonnegative_at(q->scope, poly, q->accesses[1]->stmt))
      IR_PUSH(unproved, poly);
  return all_nonnegative(unproved);
}

static void require_in(struct system *system, int which, const struct poly *nonnegative) {
  const struct poly *zero = poly_constant(0);
  system_require(system, which ? zero : nonnegative, which ? nonnegative : zero, false);
}

static void require_loop_bounds(struct system *system, const struct question *q, int which) {
  for (const struct ir_stmt *loop = q->accesses[which]->stmt->parent;
       loop != q->scope->stmt->parent; loop = loop->parent) {
    if (loop->kind != IR_FOR)
      continue;
    const struct poly *counter = poly_factor(ir_ref(loop->dest));
    IR_EACH (limit, counter_limits(q->scope, loop, LOWEST))
      require_in(system, which, poly_sub(counter, limit));
    IR_EACH (limit, counter_limits(q->scope, loop, HIGHEST))
      require_in(system, which, poly_sub(limit, counter));
  }
}

/* Requires FIRST + MARGIN > SECOND if SIGN is 1, and SECOND + MARGIN > FIRST if it is -1. */
static void require_beyond(struct system *system, const struct poly *const values[2], int sign,
                           const struct poly *margin) {
  const struct poly *constant = poly_sub(margin, poly_constant(1));
  system_require(system, poly_add(poly_scale(values[0], sign), constant),
                 poly_scale(values[1], -sign), false);
}

static bool subscripts_may_agree(const struct question *q) {
  struct system system = {q->scope, q->loop, {0}};
  for (unsigned d = 0; d + 1 < q->rank; d++)
    system_require(&system, q->dimensions[d].subscripts[0],
                   poly_scale(q->dimensions[d].subscripts[1], -1), true);
  for (int which = 0; which < 2; which++) {
    require_beyond(&system, q->dimensions[q->rank - 1].subscripts, which ? -1 : 1, q->bytes[which]);
    require_loop_bounds(&system, q, which);
  }
  if (q->iterations == ANY_ITERATIONS)
    return system_may_be_solved(&system);
  const struct poly *counter = poly_factor(ir_ref(q->loop->dest));
  for (int sign = -1; sign <= 1; sign += 2) {
    require_beyond(&system, (const struct poly *[]){counter, counter}, sign, poly_constant(0));
    if (system_may_be_solved(&system))
      return true;
    system.constraints.count--;
  }
  return false;
}

static struct ir_expr *test_for_layout(struct question q, bool as_rows) {
  place_distance(&q, as_rows);
  for (unsigned d = 0; d < q.rank; d++)
    if (!q.dimensions[d].subscripts[0])
      return NULL;
  struct ir_expr *test = rows_stay_apart(&q);
  return test && !subscripts_may_agree(&q) ? test : NULL;
}

static struct ir_expr *either(struct ir_expr *a, struct ir_expr *b) {
  if (!a || !b)
    return a ? a : b;
  return ir_expr_equal(a, b) ? a : ir_binary(IR_OR, a, b);
}

static struct ir_expr *test_for_order(struct question *q,
                                      int (*order)(const void *, const void *)) {
  qsort(q->dimensions, q->rank, sizeof *q->dimensions, order);
  struct ir_expr *test = test_for_layout(*q, true);
  int64_t unused;
  if (q->rank == 1 || poly_is_constant(q->distance, &unused) || (test && ir_is_int(test, 1)))
    return test;
  return either(test, test_for_layout(*q, false));
}

struct ir_expr *never_overlap_if(struct scope *scope, const struct ir_stmt *loop,
                                 const struct access *a, const struct access *b,
                                 enum iterations iterations) {
  struct question q = {.scope = scope, .loop = loop, .iterations = iterations, .accesses = {a, b}};
  if (!split_offsets(&q))
    return NULL;
  struct ir_expr *test = test_for_order(&q, outer_loop_first);
  /* Of two unrelated strides, as in a[i * lda + j * inc], either may be the larger. */
  if (q.rank > 2 && !(test && ir_is_int(test, 1)))
    test = either(test, test_for_order(&q, inner_loop_first));
  return test;
}
