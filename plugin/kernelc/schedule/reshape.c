/* Rewrites that bring a nest closer to a band with a plain body.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/analyse/analyse.h"
#include "kernelc/analyse/dependence.h"
#include "kernelc/schedule/prepare.h"
#include "kernelc/schedule/trace.h"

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
  bool on_host = driver->target->id == OFFRAMP_TARGET_THREADS;
  return is_enabled(driver, REWRITE_UNROLL) &&
         unroll_in(driver, on_host ? NULL : nest, &nest->body);
}

static bool is_contended(struct ir_stmt *loop) {
  struct scope *scope = scope_of(loop);
  IR_EACH (access, accesses_in(loop->body))
    if (access->stmt->kind == IR_ATOMIC && access->writes && !is_atomic_update(access->stmt) &&
        poly_is_zero(access_stride(scope, access, loop)))
      return true;
  return false;
}

void serialise_contended_loops(const struct driver *driver, struct ir_stmt *nest) {
  IR_EACH (loop, ir_flatten(nest->body)) {
    if (!is_parallel(loop) || loop->loop.facts.levels || !is_short_loop(loop) ||
        holds_parallel_loop(loop->body) || !is_contended(loop))
      continue;
    explain(driver, loop,
            "The loop of line %d runs in order, since its atomics are on one location",
            loop->at.line);
    loop->loop.facts = (struct ir_loop_facts){0};
  }
}

static bool is_repeatable(const struct ir_stmt *stmt) {
  return (stmt->kind == IR_ASSIGN || (stmt->kind == IR_LOAD && stmt->load.read_only)) &&
         stmt->dest->definition;
}

/* The body in NEST that consists of several parallel loops and nothing that they share. */
static ir_list *body_with_siblings(struct ir_stmt *nest) {
  ir_list loops = {0};
  IR_EACH (stmt, nest->body)
    if (is_parallel(stmt) && !stmt->loop.facts.reductions.count)
      IR_PUSH(loops, stmt);
    else if (!is_repeatable(stmt))
      return NULL;
  if (loops.count == 1)
    return body_with_siblings(loops.items[0]);
  return loops.count ? &nest->body : NULL;
}

static void keep_only(ir_list *body, size_t kept) {
  ir_list remaining = {0};
  for (size_t at = 0; at <= kept; at++)
    if (at == kept || !is_parallel(body->items[at]))
      IR_PUSH(remaining, body->items[at]);
  *body = remaining;
}

/* Flat loops are better left together, where each finds the last one's data in cache. */
static bool has_deep_loop(ir_list body) {
  IR_EACH (sibling, body)
    IR_EACH (stmt, ir_flatten(sibling->body))
      if (ir_is_loop(stmt))
        return true;
  return false;
}

ir_list distribute(const struct driver *driver, struct ir_stmt *nest) {
  ir_list *siblings = nest->loop.facts.reductions.count ? NULL : body_with_siblings(nest);
  if (!siblings || !has_deep_loop(*siblings) || !is_enabled(driver, REWRITE_DISTRIBUTE))
    return ir_list_of(nest);
  explain(driver, nest, "Loop distributed: each inner loop gets a copy of that of line %d",
          nest->at.line);
  ir_list nests = {0};
  ir_list whole = *siblings;
  for (size_t at = 0; at < whole.count; at++) {
    if (!is_parallel(whole.items[at]))
      continue;
    keep_only(siblings, at);
    IR_PUSH(nests, second_version(driver->entry.region->function, nest).items[0]);
    note_rewrite(driver, nests.items[nests.count - 1], REWRITE_DISTRIBUTE);
    *siblings = whole;
  }
  return nests;
}
