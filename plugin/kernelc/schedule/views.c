/* Host code that reaches device memory, through the runtime's cache of it.
   SPDX-License-Identifier: GPL-3.0-or-later

   Each access remembers the window that it was last given, so that a loop seldom calls out. */
#include "kernelc/schedule/serial.h"

#include <stddef.h>

struct viewer {
  struct driver *driver;
  struct ir_expr *answer; /* an offramp_window */
  ir_vars ends;           /* of the windows; zero empties one */
  IR_VEC(ir_list *) fresh_starts;
};

static void load_field(struct ir_builder *b, const struct viewer *v, struct ir_var *var,
                       size_t offset) {
  ir_emit_assign(b, var, ir_emit_load(b, IR_I64, ir_offset(v->answer, number((int64_t)offset))));
}

static void redirect(struct viewer *v, struct ir_builder *b, struct ir_memory *memory,
                     struct ir_expr *bytes, bool writes) {
  struct ir_var *start = ir_new_var(b->function, IR_I64, "window");
  struct ir_var *end = ir_new_var(b->function, IR_I64, "window_end");
  struct ir_var *shift = ir_new_var(b->function, IR_I64, "shift");
  IR_PUSH(v->ends, start);
  IR_PUSH(v->ends, end);
  IR_PUSH(v->ends, shift);
  struct ir_expr *first = ir_let(b, NULL, wide(memory->address));
  struct ir_builder missed = when(
      b, ir_binary(IR_OR, below(first, ir_ref(start)), below(ir_ref(end), plus(first, bytes))));
  ir_emit_library_call(&missed, IR_VOID, "offramp_view", v->driver->entry.run, memory->address,
                       bytes, number(writes), v->answer, NULL);
  load_field(&missed, v, start, offsetof(struct offramp_window, start));
  load_field(&missed, v, end, offsetof(struct offramp_window, end));
  load_field(&missed, v, shift, offsetof(struct offramp_window, shift));
  /* Through a number, or GCC would take it for a pointer into the device's object. */
  memory->address = ir_convert(IR_PTR, plus(first, ir_ref(shift)));
  memory->read_only = false;
}

static void start_afresh(struct viewer *v, struct ir_builder *b) {
  ir_list *resets = &ir_emit(b, IR_BLOCK)->body;
  IR_PUSH(v->fresh_starts, resets);
}

static void view_statement(void *viewer, struct ir_builder *b, struct ir_stmt *stmt) {
  IR_EACH (access, accesses_in(ir_list_of(stmt)))
    if (access->memory)
      redirect(viewer, b, access->memory, access->bytes, access->writes);
  IR_PUSH(*b->list, stmt);
  if (frees_memory(stmt))
    start_afresh(viewer, b);
}

ir_list through_views(struct driver *driver, ir_list list) {
  ir_list viewed = {0};
  struct ir_builder b = {driver->entry.unit, driver->entry.region->function, &viewed,
                         list.items[0]->at};
  struct viewer v = {driver, .answer = ir_emit_alloc(&b, "window", IR_SPACE_PRIVATE,
                                                     number(sizeof(struct offramp_window)), 8)};
  start_afresh(&v, &b);
  ir_append_rewritten(b, list, view_statement, &v);
  IR_EACH (resets, v.fresh_starts) {
    struct ir_builder fresh = ir_inside(&b, resets);
    IR_EACH (end, v.ends)
      ir_emit_assign(&fresh, end, number(0));
  }
  return viewed;
}
