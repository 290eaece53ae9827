/* Finding a place for the arrays that a region declares.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/schedule/allocate.h"

enum { SLICES_BUDGET = 512 << 20, SLICE_ALIGNMENT = 64 };

static bool fits(const struct ir_stmt *allocation, int64_t *room) {
  const struct ir_expr *bytes = allocation->alloc.bytes;
  if (bytes->kind != IR_INT || bytes->integer > *room)
    return false;
  *room -= bytes->integer;
  return true;
}

/* Returns the allocations that need a slice and whose size the driver knows.  Any other that does
   not fit is left to the target's own stack or heap. */
static ir_list place_small(const struct target *target, ir_list body) {
  struct ir_set assigned = ir_assigned(body);
  int64_t private_room = target->private_bytes;
  int64_t shared_room = target->shared_bytes;
  ir_list large = {0};
  IR_EACH (stmt, ir_flatten(body)) {
    if (stmt->kind != IR_ALLOC || stmt->dest->space != IR_SPACE_UNKNOWN)
      continue;
    bool is_shared = stmt->mode == IR_MODE_REDUNDANT;
    if (fits(stmt, is_shared ? &shared_room : &private_room))
      stmt->dest->space = is_shared ? IR_SPACE_SCRATCHPAD : IR_SPACE_PRIVATE;
    else if (!ir_expr_reads(stmt->alloc.bytes, assigned))
      IR_PUSH(large, stmt);
  }
  return large;
}

static struct ir_expr *slice_bytes(const struct ir_stmt *allocation) {
  unsigned align = allocation->alloc.align;
  return rounded_up(greatest(allocation->alloc.bytes, number(0)),
                    align > SLICE_ALIGNMENT ? align : SLICE_ALIGNMENT);
}

static struct ir_expr *aligned_scratch(struct launch *launch, struct ir_expr *bytes,
                                       unsigned align) {
  if (align <= SLICE_ALIGNMENT)
    return device_scratch(launch, bytes);
  struct ir_expr *memory = device_scratch(launch, plus(bytes, number(align)));
  struct ir_expr *padding = ir_binary_int(IR_AND, ir_unary(IR_NEG, wide(memory)), align - 1);
  return ir_let(&launch->host, NULL, ir_offset(memory, padding));
}

static struct ir_expr *slices_per_owner(const struct ir_stmt *allocation, struct owners owners) {
  return allocation->mode == IR_MODE_REDUNDANT ? number(1) : owners.lanes;
}

struct ir_expr *place_allocations(struct launch *launch, ir_list body, struct owners owners) {
  ir_list large = place_small(launch->driver->target, body);
  if (!large.count)
    return owners.owners;
  struct ir_expr *per_owner = number(1);
  IR_EACH (stmt, large)
    per_owner = plus(per_owner, times(slice_bytes(stmt), slices_per_owner(stmt, owners)));
  struct ir_expr *count =
      ir_let(&launch->host, "owners",
             count_up_to(owners.owners, quotient(number(SLICES_BUDGET), per_owner)));
  IR_EACH (stmt, large) {
    explain(launch->driver, launch->nest, "Global memory used for the private copies of %s",
            stmt->dest->name ? stmt->dest->name : "an array");
    struct ir_expr *bytes = ir_let(&launch->host, "slice", slice_bytes(stmt));
    struct ir_expr *slices = slices_per_owner(stmt, owners);
    struct ir_expr *buffer =
        aligned_scratch(launch, times(times(count, slices), bytes), stmt->alloc.align);
    buffer->var->level = stmt->mode == IR_MODE_REDUNDANT ? IR_LEVEL_GROUP : IR_LEVEL_LANE;
    struct ir_expr *slice = times(owners.own, slices);
    if (!ir_is_int(slices, 1))
      slice = plus(slice, wide(ir_position(IR_LANE)));
    stmt->kind = IR_ASSIGN;
    stmt->value = ir_offset(buffer, times(slice, bytes));
  }
  return count;
}

void allocate_in_driver(struct launch *launch, struct ir_stmt *allocation) {
  ir_emit_assign(&launch->host, allocation->dest,
                 aligned_scratch(launch, allocation->alloc.bytes, allocation->alloc.align));
}
