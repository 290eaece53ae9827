/* Unrolling short loops, which brings a nest closer to a band with a plain body.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/analyse/analyse.h"
#include "kernelc/schedule/prepare.h"

enum { MOST_UNROLLED_TRIPS = 16, MOST_UNROLLED_STATEMENTS = 400 };

static int64_t trips_if_short(struct ir_stmt *loop) {
  if (loop->kind != IR_FOR || loop->loop.lower->kind != IR_INT ||
      loop->loop.upper->kind != IR_INT || ir_jumps_out(ir_list_of(loop)))
    return 0;
  ir_list statements = ir_flatten(loop->body);
  IR_EACH (stmt, statements)
    if (ir_is_loop(stmt) || stmt->kind == IR_ALLOC || stmt->kind == IR_CALL ||
        (ir_is_jump(stmt) && stmt->target == loop))
      return 0;
  uint64_t trips = (uint64_t)loop->loop.upper->integer - (uint64_t)loop->loop.lower->integer;
  bool is_short =
      trips <= MOST_UNROLLED_TRIPS && trips * statements.count <= MOST_UNROLLED_STATEMENTS;
  return is_short ? (int64_t)trips : 0;
}

static ir_list unrolled(struct ir_function *function, struct ir_stmt *loop, int64_t trips) {
  struct ir_set own = own_variables(function, loop);
  IR_EACH (var, ir_set_members(ir_live_before(loop->body, (struct ir_set){0}), function))
    ir_set_remove(&own, var);
  ir_list copies = {0};
  for (int64_t trip = 0; trip < trips; trip++) {
    struct ir_renaming renaming = {0};
    ir_rename_fresh(&renaming, function, own);
    ir_rename(&renaming, loop->dest, ir_binary_int(IR_ADD, loop->loop.lower, trip));
    ir_append(&(struct ir_builder){.list = &copies}, ir_copy_list(&renaming, loop->body));
  }
  return copies;
}

/* On a GPU the lanes are better spread along a short last axis, which is contiguous. */
static bool extends_band(const struct ir_stmt *outer, size_t at) {
  const struct ir_stmt *loop = outer->body.items[at];
  bool extends = is_parallel(loop) && at + 1 == outer->body.count &&
                 loop->loop.facts.reductions.count <= outer->loop.facts.reductions.count;
  for (size_t earlier = 0; earlier < at; earlier++)
    extends &= outer->body.items[earlier]->kind == IR_ASSIGN;
  return extends;
}

static const struct ir_stmt *nest_around(const struct ir_stmt *stmt) {
  const struct ir_stmt *nest = stmt;
  for (; stmt; stmt = stmt->parent)
    nest = is_parallel(stmt) ? stmt : nest;
  return nest;
}

/* BAND is the loop whose body LIST is, if that loop is part of the band that lanes will take. */
static bool unroll_in(const struct driver *driver, const struct ir_stmt *band, ir_list *list) {
  bool changed = false;
  for (size_t at = 0; at < list->count; at++) {
    struct ir_stmt *stmt = list->items[at];
    bool in_band = band && extends_band(band, at);
    changed |= unroll_in(driver, in_band ? stmt : NULL, &stmt->body);
    changed |= unroll_in(driver, NULL, &stmt->orelse);
    int64_t trips = trips_if_short(stmt);
    if (!trips || in_band)
      continue;
    explain(driver, nest_around(stmt), "The loop of line %d is unrolled %d times", stmt->at.line,
            (int)trips);
    ir_list copies = unrolled(driver->entry.region->function, stmt, trips);
    ir_splice(list, at, copies);
    at += copies.count - 1;
    changed = true;
  }
  return changed;
}

bool unroll_short_loops(const struct driver *driver, struct ir_stmt *nest) {
  bool on_host = is_on_host(driver);
  return is_enabled(driver, REWRITE_UNROLL) &&
         unroll_in(driver, on_host ? NULL : nest, &nest->body);
}
