/* Several iterations in one lane, with all their loads issued before any is used.
   SPDX-License-Identifier: GPL-3.0-or-later

   A GPU reaches its memory bandwidth only with many bytes in flight.  The next compiler cannot
   move a load over another iteration's store; here it is known that they are independent. */
#include "kernelc/schedule/interleave.h"

enum { BYTES_IN_FLIGHT = 64, LIGHT_BODY = 320, FEW_LOADS = 6, MOST_LOADS = 32 };

static bool has_own_latency_to_hide(ir_list body) {
  ir_list statements = ir_flatten(body);
  IR_EACH (stmt, statements)
    if (ir_is_loop(stmt) || stmt->kind == IR_ALLOC || stmt->kind == IR_CALL)
      return true;
  return statements.count > LIGHT_BODY;
}

static bool can_go_first(const struct driver *driver, struct ir_stmt *stmt, ir_list passed,
                         struct ir_set held_back) {
  if ((stmt->kind != IR_ASSIGN && stmt->kind != IR_LOAD) || !stmt->dest->definition ||
      ir_set_has(held_back, stmt->dest) || ir_set_meets(ir_reads(ir_list_of(stmt)), held_back))
    return false;
  if (stmt->kind == IR_ASSIGN)
    return true;
  const struct access *read = accesses_in(ir_list_of(stmt)).items[0];
  return !may_be_changed_by(driver->entry.region, read, passed) && !read->memory->is_volatile;
}

static void split_body(const struct driver *driver, const struct band *band,
                       struct interleaving *plan) {
  struct ir_set held_back = {0};
  IR_EACH (reduction, band->reductions)
    ir_set_add(&held_back, reduction->var);
  bool may_have_stopped = false;
  IR_EACH (stmt, band->body) {
    if (!may_have_stopped && can_go_first(driver, stmt, plan->rest, held_back)) {
      IR_PUSH(plan->loads, stmt);
      continue;
    }
    IR_PUSH(plan->rest, stmt);
    ir_set_merge(&held_back, ir_assigned(ir_list_of(stmt)));
    IR_EACH (part, ir_flatten(ir_list_of(stmt)))
      may_have_stopped |= part->kind == IR_TRAP;
  }
}

/* Whether LATER, ROWS rows further on, loads what EARLIER does. */
static bool is_neighbour(const struct band *band, const struct access *earlier,
                         const struct access *later, int64_t rows) {
  const struct ir_stmt *row_loop = band->axes[band->rank - 2].loop;
  const struct poly *moved =
      poly_add(access_offset(band->scope, later),
               poly_scale(access_stride(band->scope, later, row_loop), rows));
  return earlier->base == later->base && earlier->stmt->dest->type == later->stmt->dest->type &&
         poly_equal(access_offset(band->scope, earlier), moved);
}

/* A subscript that might wrap is not its polynomial. */
static access_list comparable_loads(const struct band *band, ir_list loads) {
  access_list comparable = {0};
  IR_EACH (load, accesses_in(loads)) {
    band->scope->assumed.count = 0;
    if (access_offset(band->scope, load) && !band->scope->assumed.count)
      IR_PUSH(comparable, load);
  }
  return comparable;
}

static bool rows_share_loads(const struct band *band, ir_list loads) {
  access_list comparable = comparable_loads(band, loads);
  IR_EACH (earlier, comparable)
    IR_EACH (later, comparable)
      if (earlier != later &&
          (is_neighbour(band, earlier, later, 1) || is_neighbour(band, earlier, later, 2)))
        return true;
  return false;
}

struct interleaving plan_interleaving(const struct driver *driver, const struct band *band) {
  struct interleaving plan = {.copies = 1};
  if (has_own_latency_to_hide(band->body))
    return plan;
  split_body(driver, band, &plan);
  access_list loads = accesses_in(plan.loads);
  plan.along_rows = is_enabled(driver, REWRITE_NEIGHBOURS) && band->rank > 1 &&
                    loads.count <= MOST_LOADS && rows_share_loads(band, plan.loads);
  if (plan.along_rows) {
    plan.copies = loads.count <= FEW_LOADS ? MAX_COPIES : MAX_COPIES / 2;
    return plan;
  }
  int64_t bytes = 0;
  IR_EACH (access, loads.count ? accesses_in(band->body) : loads)
    if (access->stmt->kind != IR_ATOMIC && access->bytes->kind == IR_INT)
      bytes += access->bytes->integer;
  while (is_enabled(driver, REWRITE_INTERLEAVE) && bytes && plan.copies < MAX_COPIES &&
         2 * bytes * plan.copies <= BYTES_IN_FLIGHT)
    plan.copies *= 2;
  return plan;
}

/* What an earlier copy has already loaded for copy number ROW's LOAD, or null. */
static struct ir_expr *already_loaded(const struct band *band, access_list comparable,
                                      const struct ir_stmt *load, struct ir_renaming *renamings,
                                      unsigned row) {
  IR_EACH (later, comparable)
    for (unsigned earlier_row = 0; later->stmt == load && earlier_row < row; earlier_row++)
      IR_EACH (earlier, comparable)
        if (is_neighbour(band, earlier, later, row - earlier_row))
          return ir_copy_expr(&renamings[earlier_row], ir_ref(earlier->stmt->dest));
  return NULL;
}

void emit_interleaved(struct ir_builder *b, const struct band *band, partial_list partials,
                      const struct interleaving *plan, const struct point *points) {
  struct ir_renaming renamings[MAX_COPIES] = {0};
  access_list comparable =
      plan->along_rows ? comparable_loads(band, plan->loads) : (access_list){0};
  for (unsigned copy = 0; copy < plan->copies; copy++) {
    enter_iteration(b, band, points[copy], &renamings[copy]);
    IR_EACH (stmt, plan->loads) {
      struct ir_expr *known = already_loaded(band, comparable, stmt, renamings, copy);
      if (known)
        ir_rename(&renamings[copy], stmt->dest, known);
      else
        ir_append(b, ir_copy_list(&renamings[copy], ir_list_of(stmt)));
    }
  }
  for (unsigned copy = 0; copy < plan->copies; copy++)
    emit_renamed(b, band, partials, points[copy], ir_copy_list(&renamings[copy], plan->rest));
}
