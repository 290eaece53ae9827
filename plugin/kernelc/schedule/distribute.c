/* A nest with several inner parallel loops, split into one nest for each.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/analyse/analyse.h"
#include "kernelc/schedule/prepare.h"
#include "kernelc/schedule/trace.h"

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
    if (ir_holds_loop(sibling->body))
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
    note_rewrite(driver, ir_last(nests), REWRITE_DISTRIBUTE);
    *siblings = whole;
  }
  return nests;
}
