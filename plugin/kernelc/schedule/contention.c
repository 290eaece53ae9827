/* Keeping in one lane the short loops whose atomics would only take turns.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/analyse/dependence.h"
#include "kernelc/schedule/prepare.h"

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
