/* Arrays that keep the variables of several iterations while they go through a loop in step.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/schedule/host.h"

struct held held_arrays(struct ir_builder *b, const struct sweep *sweep, int64_t points) {
  struct held held = {sweep, {0}};
  IR_EACH (var, sweep->held)
    IR_PUSH(held.arrays, ir_emit_alloc(b, var->name, IR_SPACE_PRIVATE,
                                       number(points * ir_type_bytes(var->type)), 64));
  return held;
}

void held_save(struct ir_builder *b, const struct held *held, struct ir_renaming *renaming,
               struct ir_expr *index, struct ir_set which) {
  for (size_t v = 0; v < held->arrays.count; v++) {
    struct ir_var *var = held->sweep->held.items[v];
    if (ir_set_has(which, var))
      ir_emit_store(b, element(held->arrays.items[v], var->type, wide(index)),
                    ir_ref(ir_renamed(renaming, var)));
  }
}

void held_restore(struct ir_builder *b, const struct held *held, struct ir_renaming *renaming,
                  struct ir_expr *index) {
  for (size_t v = 0; v < held->arrays.count; v++) {
    struct ir_var *var = held->sweep->held.items[v];
    ir_emit_assign(
        b, ir_renamed(renaming, var),
        ir_emit_load(b, var->type, element(held->arrays.items[v], var->type, wide(index))));
  }
}

void held_start(struct ir_builder *b, const struct held *held, struct point point,
                struct ir_expr *index) {
  struct ir_renaming renaming = start_iteration(b, held->sweep, point);
  held_save(b, held, &renaming, index, ir_assigned(held->sweep->band->body));
}

void held_finish(struct ir_builder *b, const struct held *held, partial_list partials,
                 struct point point, struct ir_expr *index) {
  struct ir_renaming renaming = resume_iteration(b, held->sweep, point);
  held_restore(b, held, &renaming, index);
  emit_renamed(b, held->sweep->band, partials, point, ir_copy_list(&renaming, held->sweep->after));
}
