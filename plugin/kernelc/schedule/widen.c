/* Neighbouring iterations in one lane, so that their narrow accesses become one wide one.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/schedule/widen.h"

enum { WIDEST_ELEMENT = 4 };

struct ir_stmt *emit_wide_copy(struct ir_builder *b, struct ir_expr *to, struct ir_expr *from,
                               unsigned bytes) {
  struct ir_stmt *copy = ir_emit(b, IR_COPY);
  copy->copy.to = (struct ir_memory){.address = to, .align = bytes};
  copy->copy.from = (struct ir_memory){.address = from, .align = bytes};
  copy->copy.bytes = number(bytes);
  return copy;
}

/* A load is made at the start of the run, and a store at its end. */
static bool can_move(const struct driver *driver, const struct band *band,
                     const struct interleaving *plan, const struct access *access) {
  if (access->stmt->kind == IR_LOAD)
    return ir_list_has(plan->loads, access->stmt);
  if (access->stmt->kind != IR_STORE || !ir_list_has(plan->rest, access->stmt))
    return false;
  IR_EACH (later, accesses_in(band->body))
    if (later->stmt->order > access->stmt->order && !(later->memory && later->memory->read_only) &&
        may_alias(driver->entry.region, access, later))
      return false;
  return true;
}

/* Of a[i] and a[i + 1], at most one could be aligned. */
static bool has_shifted_twin(const struct band *band, const struct access *access) {
  IR_EACH (other, accesses_in(band->body))
    if (other->base == access->base &&
        !poly_equal(access_offset(band->scope, other), access_offset(band->scope, access)))
      return true;
  return false;
}

static bool can_widen(const struct driver *driver, const struct band *band,
                      const struct interleaving *plan, const struct access *access) {
  int64_t stride;
  band->scope->assumed.count = 0;
  return can_move(driver, band, plan, access) && !access->memory->is_volatile &&
         access->bytes->integer <= WIDEST_ELEMENT &&
         poly_is_constant(access_stride(band->scope, access, band->root), &stride) &&
         stride == access->bytes->integer && !band->scope->assumed.count &&
         !has_shifted_twin(band, access);
}

void plan_widening(const struct driver *driver, const struct band *band,
                   struct interleaving *plan) {
  if (band->rank > 1 || plan->copies == 1 || !is_enabled(driver, REWRITE_WIDEN))
    return;
  unsigned run = MAX_COPIES;
  IR_EACH (access, accesses_in(band->body)) {
    if (can_widen(driver, band, plan, access))
      IR_PUSH(plan->widened, access);
    else if (access->stmt->kind != IR_ATOMIC && access_cost(band->scope, access, band->root) == 1)
      return; /* it is contiguous across lanes now, and would not be then */
    else
      continue;
    while (run * access->bytes->integer > WIDEST_ACCESS)
      run /= 2;
  }
  plan->run = plan->widened.count ? run : 0;
}

static unsigned run_bytes(const struct interleaving *plan, const struct access *access) {
  return plan->run * (unsigned)access->bytes->integer;
}

static struct ir_expr *run_address(const struct band *band, const struct access *access,
                                   struct ir_expr *first) {
  const struct poly *offset =
      poly_substitute(access_offset(band->scope, access), band->root->dest, poly_constant(0));
  return ir_offset(ir_ref(access->base),
                   plus(poly_expr(offset), times(plus(band->axes[0].lower, first), access->bytes)));
}

struct ir_expr *runs_are_aligned(const struct band *band, const struct interleaving *plan) {
  struct ir_expr *skew = number(0);
  IR_EACH (access, plan->widened)
    skew = ir_binary(IR_OR, skew,
                     ir_binary_int(IR_AND, wide(run_address(band, access, number(0))),
                                   run_bytes(plan, access) - 1));
  return ir_binary_int(IR_EQ, skew, 0);
}

/* A copy of PART for iteration INDEX of a run, whose widened accesses go to BUFFERS. */
static ir_list through_buffers(const struct interleaving *plan, ir_exprs buffers, ir_list part,
                               struct ir_renaming *renaming, unsigned index) {
  ir_list copy = ir_copy_list(renaming, part);
  for (size_t at = 0; at < part.count; at++)
    for (size_t w = 0; w < plan->widened.count; w++) {
      const struct access *access = plan->widened.items[w];
      if (access->stmt == part.items[at])
        *(access->writes ? &copy.items[at]->store.to : &copy.items[at]->load) = (struct ir_memory){
            .address = ir_offset(buffers.items[w], times(access->bytes, number(index))),
            .align = (unsigned)access->bytes->integer};
    }
  return copy;
}

void emit_run(struct ir_builder *b, const struct band *band, partial_list partials,
              const struct interleaving *plan, struct ir_expr *first) {
  ir_exprs buffers = {0};
  ir_list stores = {0};
  struct ir_builder after = ir_inside(b, &stores);
  IR_EACH (access, plan->widened) {
    unsigned bytes = run_bytes(plan, access);
    struct ir_expr *buffer = ir_emit_alloc(b, "run", IR_SPACE_PRIVATE, number(bytes), bytes);
    struct ir_expr *address = run_address(band, access, first);
    IR_PUSH(buffers, buffer);
    if (access->writes)
      emit_wide_copy(&after, address, buffer, bytes);
    else
      emit_wide_copy(b, buffer, address, bytes)->copy.from.read_only = access->memory->read_only;
  }
  for (unsigned index = 0; index < plan->run; index++) {
    struct point point = {.along = {plus(first, number(index))}};
    struct ir_renaming renaming = {0};
    enter_iteration(b, band, point, &renaming);
    ir_append(b, through_buffers(plan, buffers, plan->loads, &renaming, index));
    emit_renamed(b, band, partials, point,
                 through_buffers(plan, buffers, plan->rest, &renaming, index));
  }
  ir_append(b, stores);
}
