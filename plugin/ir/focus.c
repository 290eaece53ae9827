/* Rewriting the nests of a long function one by one.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "ir/focus.h"
#include "ir/build.h"

enum { MANY_NESTS = 16 };

bool ir_needs_parts(const struct ir_function *function, ir_list list) {
  if (function->focus || list.count < MANY_NESTS)
    return false;
  size_t nests = 0;
  IR_EACH (stmt, list)
    if (ir_holds_loop(ir_list_of(stmt))) {
      if (ir_jumps_out(ir_list_of(stmt)))
        return false;
      nests++;
    }
  return nests >= MANY_NESTS;
}

static bool pass_in_focus(struct ir_function *function, struct ir_focus *focus, ir_part_pass *pass,
                          void *data) {
  ir_uncount(focus->part);
  function->focus = focus;
  ir_index(function);
  bool changed = pass(data, &focus->part);
  ir_index(function);
  function->focus = NULL;
  focus->outside.count = 0;
  return changed;
}

bool ir_in_parts(struct ir_function *function, ir_list *list, ir_part_pass *pass, void *data) {
  ir_index(function);
  struct ir_live_table live = ir_tabulate_live(function, *list);
  bool changed = false;
  ir_list rewritten = {0};
  struct ir_builder b = {.list = &rewritten};
  struct ir_focus focus = {0};
  IR_EACH (stmt, *list) {
    focus = (struct ir_focus){ir_list_of(stmt), stmt->parent, stmt->order,
                              ir_live_in_table(live, stmt), focus.outside};
    if (ir_holds_loop(ir_list_of(stmt)))
      changed |= pass_in_focus(function, &focus, pass, data);
    ir_append(&b, focus.part);
  }
  *list = rewritten;
  ir_index(function);
  return changed;
}
