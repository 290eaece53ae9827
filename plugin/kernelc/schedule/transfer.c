/* The blocks that a machine with scratchpads and no caches would move for a region's hints.
   SPDX-License-Identifier: GPL-3.0-or-later

   A loop with a directive goes a tile at a time, of one iteration unless a hint says more.  Any
   other loop inside it runs whole.  Subscripts that differ by a constant add a halo. */
#include "kernelc/schedule/transfer.h"
#include "ir/build.h"
#include "kernelc/analyse/extreme.h"
#include "kernelc/analyse/wording.h"

#include <stdlib.h>
#include <string.h>

enum { WIDEST_HALO = 16 };

struct edge {
  struct ir_stmt *loop;
  const struct poly *stride;
  int64_t before, after; /* the halo */
};
typedef IR_VEC(struct edge *) edge_list;

const struct ir_hint *hint_for_loop(const struct ir_region *region, enum ir_hint_kind kind,
                                    const struct ir_stmt *loop, const char *name) {
  IR_EACH (hint, region->hints)
    if (hint->kind == kind && hint->at.line == loop->at.line &&
        (!name || strcmp(name, hint->name) == 0) &&
        (kind != IR_HINT_TILE || !loop->dest->name || strcmp(hint->name, loop->dest->name) == 0))
      return hint;
  return NULL;
}

struct ir_stmt *spread_loop(struct ir_stmt *stmt) {
  struct ir_stmt *spread = NULL;
  for (; stmt; stmt = stmt->parent)
    if (stmt->kind == IR_FOR && stmt->loop.facts.has_directive)
      spread = stmt;
  return spread;
}

/* A stride with more factors, or else a larger constant, is that of an outer dimension. */
static int outermost_first(const void *left, const void *right) {
  const struct term *a = (*(struct edge *const *)left)->stride->terms.items[0];
  const struct term *b = (*(struct edge *const *)right)->stride->terms.items[0];
  if (a->degree != b->degree)
    return (int)b->degree - (int)a->degree;
  return (llabs(b->coefficient) > llabs(a->coefficient)) -
         (llabs(b->coefficient) < llabs(a->coefficient));
}

/* False unless ACCESS moves evenly with each loop. */
static bool find_edges(struct scope *scope, const struct access *access, edge_list *edges) {
  const struct poly *offset = access_offset(scope, access);
  for (struct ir_stmt *up = access->stmt->parent; offset && up != scope->stmt->parent;
       up = up->parent) {
    if (up->kind != IR_FOR || !poly_mentions(offset, up->dest))
      continue;
    struct edge *edge = IR_NEW(struct edge);
    *edge = (struct edge){up, .stride = poly_coefficient(offset, up->dest)};
    if (!edge->stride || poly_varies(scope, edge->stride))
      return false;
    IR_PUSH(*edges, edge);
  }
  if (edges->count)
    qsort((void *)edges->items, edges->count, sizeof(struct edge *), outermost_first);
  return offset;
}

/* The whole number of STRIDEs that is nearest to DISTANCE. */
static int64_t steps_in(const struct poly *distance, const struct poly *stride) {
  const struct term *unit = stride->terms.items[0];
  IR_EACH (term, stride->terms)
    unit = term->degree > unit->degree ? term : unit;
  IR_EACH (term, distance->terms)
    if (term_same_factors(term, unit)) {
      int64_t half = llabs(unit->coefficient) / 2;
      return (term->coefficient + (term->coefficient < 0 ? -half : half)) / unit->coefficient;
    }
  return 0;
}

/* False if DISTANCE is too far for a halo, so that it leads to a block of its own. */
static bool add_halo(struct scope *scope, edge_list edges, const struct poly *distance) {
  IR_EACH (edge, edges) {
    int64_t steps =
        distance && !poly_varies(scope, distance) ? steps_in(distance, edge->stride) : 0;
    if (llabs(steps) > WIDEST_HALO)
      return false;
    edge->before = steps < edge->before ? steps : edge->before;
    edge->after = steps > edge->after ? steps : edge->after;
    distance = poly_sub(distance, poly_scale(edge->stride, steps));
  }
  return true;
}

/* Adds to EDGES the halo that the accesses among ALL make around ACCESS, and counts the blocks. */
static int64_t count_blocks(struct scope *scope, edge_list edges, const struct access *access,
                            access_list all) {
  poly_list far = {0};
  IR_EACH (other, accesses_within(all, scope->stmt)) {
    if (other->base != access->base)
      continue;
    const struct poly *distance =
        poly_sub(access_offset(scope, other), access_offset(scope, access));
    bool is_counted = add_halo(scope, edges, distance);
    IR_EACH (earlier, far)
      is_counted = is_counted || add_halo(scope, edges, poly_sub(distance, earlier));
    if (!is_counted)
      IR_PUSH(far, distance);
  }
  return (int64_t)far.count + 1;
}

static void add_factor(struct block *block, const struct poly *length) {
  const char *text =
      length->terms.count > 1 ? ir_format("(%s)", poly_text(length)) : poly_text(length);
  block->shape = block->shape ? ir_format("%s x %s", block->shape, text) : text;
  block->elements = poly_mul(block->elements, length);
}

struct subject {
  const struct ir_unit *unit;
  const struct ir_region *region;
  const char *name;
  int64_t element_bytes;
  struct scope *scope;
};

static const struct poly *whole_length(struct subject s, const struct ir_stmt *loop) {
  poly_list unchecked = {0};
  const struct poly *most =
      poly_extreme(s.scope, trip_count(s.scope, loop), HIGHEST, s.scope->stmt, &unchecked);
  return named_poly(s.unit, s.region, s.scope, most);
}

static const struct poly *length_of(struct subject s, const struct edge *edge, ir_list *tiled) {
  const struct ir_hint *tile = hint_for_loop(s.region, IR_HINT_TILE, edge->loop, NULL);
  if (hint_for_loop(s.region, IR_HINT_UNTILED, edge->loop, s.name) ||
      (!tile && !edge->loop->loop.facts.has_directive))
    return whole_length(s, edge->loop);
  if (!tile)
    return poly_constant(1);
  IR_PUSH(*tiled, edge->loop);
  return tile->size ? poly_constant(tile->size) : poly_factor(ir_text("tile"));
}

static struct block block_around(struct subject s, const struct access *access, access_list all) {
  struct block block = {.elements = poly_constant(1)};
  edge_list edges = {0};
  if (!find_edges(s.scope, access, &edges) || access->bytes->kind != IR_INT)
    return (struct block){0};
  int64_t blocks = count_blocks(s.scope, edges, access, all);
  if (blocks > 1)
    add_factor(&block, poly_constant(blocks));
  IR_EACH (edge, edges) {
    const struct poly *length =
        poly_add(length_of(s, edge, &block.tiled), poly_constant(edge->after - edge->before));
    if (!length)
      return (struct block){0};
    add_factor(&block, length);
  }
  if (s.element_bytes && access->bytes->integer > s.element_bytes)
    add_factor(&block, poly_constant(access->bytes->integer / s.element_bytes));
  block.shape = block.shape ? block.shape : "1";
  return block.elements ? block : (struct block){0};
}

static bool is_larger(const struct poly *a, const struct poly *b) {
  int64_t own, theirs;
  return poly_is_constant(b, &theirs) && (!poly_is_constant(a, &own) || own > theirs);
}

struct block block_of(const struct ir_unit *unit, const struct ir_region *region,
                      const struct ir_argument *argument, int64_t element_bytes) {
  struct block largest = {0};
  access_list all = accesses_in(region->function->body);
  IR_EACH (access, all) {
    struct ir_stmt *spread = spread_loop(access->stmt);
    if (access->base != argument->var || !spread)
      continue;
    if (access->stmt->kind == IR_LOAD && access->stmt->dest->type == IR_PTR)
      return (struct block){0};
    struct block block = block_around(
        (struct subject){unit, region, argument->var->name, element_bytes, scope_of(spread)},
        access, all);
    if (!block.shape)
      return block;
    if (!largest.shape || is_larger(block.elements, largest.elements))
      largest = block;
  }
  return largest;
}
