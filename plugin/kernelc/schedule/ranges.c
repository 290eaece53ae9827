/* The pointers of a region whose data no clause describes.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/schedule/ranges.h"
#include "ir/build.h"

struct range *range_of(range_list ranges, const struct ir_var *base) {
  IR_EACH (range, ranges)
    if (range->base == base)
      return range;
  return NULL;
}

static bool makes_pointer_from_number(const struct ir_expr *expr) {
  if (expr->kind != IR_APPLY)
    return false;
  bool makes = expr->type == IR_PTR && expr->apply.op != IR_OFFSET && expr->apply.op != IR_SELECT;
  for (unsigned a = 0; a < ir_op_operands(expr->apply.op); a++)
    makes |= makes_pointer_from_number(expr->apply.args[a]);
  return makes;
}

/* Numbers count only in a region that turns some back into pointers. */
static struct ir_set pointers_from(struct ir_var *base, ir_list statements) {
  bool through_numbers = false;
  IR_EACH (stmt, statements)
    IR_EACH (slot, ir_operands(stmt))
      through_numbers |= makes_pointer_from_number(*slot);
  struct ir_set derived = {0};
  ir_set_add(&derived, base);
  for (bool grew = true; grew;) {
    grew = false;
    IR_EACH (stmt, statements)
      if (stmt->kind == IR_ASSIGN && (through_numbers || stmt->dest->type == IR_PTR) &&
          !ir_set_has(derived, stmt->dest) && ir_expr_reads(stmt->value, derived)) {
        ir_set_add(&derived, stmt->dest);
        grew = true;
      }
  }
  return derived;
}

static bool hands_over(struct ir_stmt *stmt, struct ir_set pointers) {
  if (stmt->kind == IR_STORE)
    return ir_expr_reads(stmt->store.value, pointers);
  if (stmt->kind == IR_ATOMIC)
    return stmt->atomic.value && ir_expr_reads(stmt->atomic.value, pointers);
  return stmt->kind == IR_CALL && ir_set_meets(ir_reads(ir_list_of(stmt)), pointers);
}

static void find_uses(struct range *range, ir_list statements, access_list accesses) {
  struct ir_set pointers = pointers_from(range->base, statements);
  IR_EACH (access, accesses) {
    bool escapes = hands_over(access->stmt, pointers);
    bool reaches = access->memory && ir_expr_reads(access->memory->address, pointers);
    range->reads |= escapes || (reaches && access->reads);
    range->writes |= escapes || (reaches && access->writes);
    range->unbounded |= escapes || (reaches && access->base != range->base);
  }
}

static void add_range(range_list *ranges, struct range range) {
  struct range *added = IR_NEW(struct range);
  *added = range;
  IR_PUSH(*ranges, added);
}

range_list implicit_ranges(const struct ir_region *region, struct ir_set unknown) {
  ir_list statements = ir_flatten(region->function->body);
  access_list accesses = accesses_in(region->function->body);
  range_list ranges = {0};
  IR_EACH (argument, region->arguments)
    if (argument->implicit && argument->map >= 0)
      add_range(&ranges, (struct range){.base = argument->var,
                                        .argument = argument,
                                        .unbounded = argument->var->assignments > 1});
  IR_EACH (load, accesses) {
    struct ir_var *dest = load->stmt->dest;
    const struct range *owner = range_of(ranges, load->base);
    if (owner && load->stmt->kind == IR_LOAD && dest->type == IR_PTR && !ir_set_has(unknown, dest))
      add_range(&ranges, (struct range){.base = dest,
                                        .argument = owner->argument,
                                        .is_member = true,
                                        .unbounded = !dest->definition});
  }
  IR_EACH (range, ranges)
    find_uses(range, statements, accesses);
  return ranges;
}
