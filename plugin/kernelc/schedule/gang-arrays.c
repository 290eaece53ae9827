/* Giving each iteration of a gang loop its own copy of a gang's private array.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/analyse/dependence.h"
#include "kernelc/schedule/gangs.h"

enum { SCALAR_BYTES = 16 };

/* An array that each gang has one of, and the ways in which the region can reach it. */
struct gang_array {
  struct ir_stmt *allocation;
  struct ir_set pointers;
  ir_list handovers; /* the statements that put one of those in memory */
  access_list accesses;
};

static struct gang_array trace_array(struct ir_function *function, struct ir_stmt *allocation) {
  ir_list statements = ir_flatten(function->body);
  struct gang_array array = {allocation, .pointers = pointers_from(allocation->dest, statements)};
  IR_EACH (stmt, statements)
    if (stmt->kind != IR_CALL && hands_over(stmt, array.pointers))
      IR_PUSH(array.handovers, stmt);
  IR_EACH (stmt, statements)
    if (array.handovers.count && stmt->kind == IR_LOAD && stmt->dest->type == IR_PTR)
      ir_set_merge(&array.pointers, pointers_from(stmt->dest, statements));
  IR_EACH (access, accesses_in(function->body))
    if (access->memory ? ir_expr_reads(access->memory->address, array.pointers)
                       : array.handovers.count || hands_over(access->stmt, array.pointers))
      IR_PUSH(array.accesses, access);
  return array;
}

/* A callee in a later gang loop cannot count on what LOOP left, since any gang may run it. */
static bool is_read_after(const struct gang_array *array, const struct ir_stmt *loop) {
  IR_EACH (access, array->accesses)
    if (access->reads && access->stmt->order > loop->order && !ir_encloses(loop, access->stmt) &&
        (access->memory || !is_in_partitioned_loop(access->stmt)))
      return true;
  return false;
}

static bool is_written_outside(const struct gang_array *array, const struct ir_stmt *loop) {
  IR_EACH (access, array->accesses)
    if (access->writes && !ir_encloses(loop, access->stmt))
      return true;
  return false;
}

/* Whether the iterations of LOOP that one gang runs may meet in ARRAY.  No test is made at run
   time, but an array that the loop fills for later is trusted to pass one. */
static bool is_reused_by(struct ir_region *region, struct ir_stmt *loop,
                         const struct gang_array *array) {
  if (loop->loop.facts.promise != IR_LOOP_INDEPENDENT)
    return false;
  struct guard *guard = guard_for(region, loop, is_read_after(array, loop));
  return possible_conflict(guard, loop, accesses_within(array->accesses, loop)).write;
}

/* Whether every pointer into ARRAY that LOOP is given can be turned to a copy. */
static bool can_rebase(struct ir_function *function, const struct gang_array *array,
                       const struct ir_stmt *loop) {
  IR_EACH (stmt, array->handovers)
    if (!ir_encloses(loop, stmt))
      return false;
  IR_EACH (var, ir_set_members(ir_live_before(loop->body, (struct ir_set){0}), function))
    if (ir_set_has(array->pointers, var) &&
        pointer_base(ir_ref(var), loop) != array->allocation->dest)
      return false;
  return true;
}

/* Pointers into the array that were worked out before the loop are worked out again in it. */
static void rebase(struct ir_builder *b, struct ir_renaming *renaming, const struct ir_stmt *loop,
                   const struct ir_var *array, struct ir_expr *copy) {
  IR_EACH (var, ir_set_members(ir_live_before(loop->body, (struct ir_set){0}), b->function))
    if (var->type == IR_PTR && pointer_base(ir_ref(var), loop) == array) {
      struct ir_expr *bytes = ir_binary(IR_SUB, ir_convert(IR_I64, ir_ref(var)),
                                        ir_convert(IR_I64, ir_ref((struct ir_var *)array)));
      ir_rename(renaming, var, var == array ? copy : ir_let(b, var->name, ir_offset(copy, bytes)));
    }
}

static void copy_for_lanes(struct ir_function *function, ir_list list, struct ir_stmt *scalar);

static void copy_per_iteration(struct ir_function *function, struct ir_stmt *loop,
                               const struct ir_stmt *allocation, bool keeps_values) {
  struct ir_var *array = allocation->dest;
  unsigned align = allocation->alloc.align;
  ir_list body = {0};
  struct ir_builder b = {NULL, function, &body, loop->at};
  struct ir_expr *copy =
      ir_emit_alloc(&b, array->name, IR_SPACE_UNKNOWN, allocation->alloc.bytes, align);
  if (keeps_values) {
    struct ir_stmt *fill = ir_emit(&b, IR_COPY);
    fill->copy.to = (struct ir_memory){.address = copy, .align = align};
    fill->copy.from = (struct ir_memory){.address = ir_ref(array), .align = align};
    fill->copy.bytes = allocation->alloc.bytes;
  }
  struct ir_renaming renaming = {0};
  rebase(&b, &renaming, loop, array, copy);
  ir_append(&b, ir_copy_list(&renaming, loop->body));
  loop->body = body;
  ir_index(function);
  if (allocation->alloc.bytes->kind == IR_INT && allocation->alloc.bytes->integer <= SCALAR_BYTES)
    copy_for_lanes(function, body, copy->var->definition);
}

/* A scalar whose address goes to a routine is to be as private as one that a loop assigns. */
static void copy_for_lanes(struct ir_function *function, ir_list list, struct ir_stmt *scalar) {
  IR_EACH (stmt, list) {
    if (!stmt->body.count && !stmt->orelse.count)
      continue;
    struct gang_array array = trace_array(function, scalar);
    bool is_passed = false, is_read_later = false;
    IR_EACH (access, array.accesses)
      if (ir_encloses(stmt, access->stmt))
        is_passed |= !access->memory;
      else
        is_read_later |= access->reads && access->stmt->order > stmt->order;
    if (is_passed && stmt->kind == IR_FOR && stmt->loop.facts.promise == IR_LOOP_INDEPENDENT) {
      if (!is_read_later && can_rebase(function, &array, stmt)) {
        copy_per_iteration(function, stmt, scalar, true);
        continue;
      }
      stmt->loop.facts.promise = IR_LOOP_AUTO;
    }
    copy_for_lanes(function, stmt->body, scalar);
    copy_for_lanes(function, stmt->orelse, scalar);
  }
}

bool privatise_per_iteration(struct ir_region *region, ir_list loops, bool rewrite) {
  struct ir_function *function = region->function;
  IR_EACH (allocation, ir_flatten(function->body)) {
    if (allocation->kind != IR_ALLOC || is_within(loops, allocation))
      continue;
    IR_EACH (loop, loops) {
      struct gang_array array = trace_array(function, allocation);
      if (!is_reused_by(region, loop, &array))
        continue;
      if (!rewrite && (is_read_after(&array, loop) || !can_rebase(function, &array, loop)))
        return false;
      if (rewrite)
        copy_per_iteration(function, loop, allocation, is_written_outside(&array, loop));
    }
  }
  return true;
}
