/* Making kernels and launching them.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/schedule/kernel.h"
#include "kernelc/analyse/analyse.h"
#include "kernelc/emit/emit.h"
#include "kernelc/schedule/allocate.h"
#include "kernelc/schedule/combine.h"
#include "kernelc/schedule/hints.h"
#include "kernelc/schedule/modes.h"
#include "kernelc/schedule/remarks.h"
#include "kernelc/schedule/trace.h"

struct ir_expr *lanes_in_kernel(const struct target *target, struct shape shape) {
  return target->lanes_are_exact && shape.lanes->kind == IR_INT ? shape.lanes
                                                                : wide(ir_position(IR_LANES));
}

static void check_target_can_run(struct driver *driver, struct ir_function *kernel) {
  struct ir_location at = kernel->at;
  const char *refusal = emit_refusal(driver->entry.unit, kernel, &at);
  IR_EACH (param, kernel->params)
    if (!refusal && ir_type_bytes(param->type) > 8)
      refusal = "it takes a value of over 64 bits from the host";
  if (refusal)
    refuse_region(driver, at, refusal);
}

static int64_t number_of_last_kernel(const struct ir_unit *unit) {
  int64_t kernels = 0;
  IR_EACH (function, unit->functions)
    kernels += function->kind == IR_FUNCTION_KERNEL;
  return kernels - 1;
}

static struct ir_function *launch_kernel(struct launch *launch, struct shape shape, ir_list body) {
  struct driver *driver = launch->driver;
  struct ir_builder *host = &launch->host;
  ir_vars inputs;
  ir_vars twins;
  struct ir_function *kernel = outline(launch, IR_FUNCTION_KERNEL, body, &inputs, &twins);
  kernel->target = driver->target->id;
  kernel->max_lanes = shape.max_lanes;
  kernel->resident_groups = shape.resident_groups;
  kernel->exact_lanes = shape.exact_lanes;
  kernel->params = twins;
  enforce_modes(kernel);
  share_exchange_buffers(kernel);
  simplify_function(kernel);
  if (calls_routines(kernel->body)) {
    kernel->context = ir_new_param(kernel, IR_PTR, "context");
    IR_PUSH(inputs,
            ir_emit_library_call(host, IR_PTR, "offramp_context", driver->entry.run, NULL)->var);
  }

  struct ir_expr *words =
      ir_emit_alloc(host, "arguments", IR_SPACE_PRIVATE, number(8 * (int64_t)inputs.count + 8), 16);
  ir_index(kernel);
  ir_vars params = kernel->params;
  kernel->params = (ir_vars){0};
  for (size_t p = 0; p < params.count; p++) {
    if (!params.items[p]->reads && params.items[p] != kernel->context)
      continue;
    params.items[p]->space = params.items[p]->type == IR_PTR ? IR_SPACE_GLOBAL : IR_SPACE_UNKNOWN;
    ir_emit_store(host, element(words, IR_U64, number((int64_t)kernel->params.count)),
                  ir_ref(inputs.items[p]));
    IR_PUSH(kernel->params, params.items[p]);
  }
  check_target_can_run(driver, kernel);
  ir_emit_library_call(host, IR_VOID, "offramp_launch_kernel", driver->entry.run,
                       number(number_of_last_kernel(driver->entry.unit)), shape.groups, shape.lanes,
                       shape.scratchpad ? shape.scratchpad : number(0), words, NULL);
  return kernel;
}

static struct ir_builder start_kernel(const struct launch *launch, ir_list *body) {
  *body = ir_duplicate(launch->prologue);
  return ir_inside(&launch->host, body);
}

/* The pointers of a variant's arrays are its own, since their spaces may differ from another's. */
static ir_list with_own_arrays(struct ir_function *function, ir_list list) {
  struct ir_set arrays = {0};
  IR_EACH (stmt, ir_flatten(list))
    if (stmt->kind == IR_ALLOC)
      ir_set_add(&arrays, stmt->dest);
  struct ir_renaming renaming = {0};
  ir_rename_fresh(&renaming, function, arrays);
  return ir_copy_list(&renaming, list);
}

void launch_serial(struct launch *launch, ir_list steps) {
  ir_list body;
  struct ir_builder b = start_kernel(launch, &body);
  steps = with_own_arrays(b.function, steps);
  place_allocations(launch, steps, (struct owners){number(0), number(1), number(1)});
  ir_append(&b, steps);
  struct ir_function *kernel =
      launch_kernel(launch, (struct shape){number(1), number(1), .max_lanes = 1}, body);
  if (kernel->target != OFFRAMP_TARGET_PIPELINE)
    explain_launch(launch, steps, kernel);
}

static void finish_reductions(struct ir_builder *b, const struct launch *launch, struct shape shape,
                              partial_list partials, struct ledger ledger) {
  combine_ledger(b, launch->driver->target, partials, shape.max_lanes, ledger, ledger.capacity);
  struct ir_builder first = when(b, is_first_lane());
  partials_finish(&first, partials);
  ir_append(&first, ir_duplicate(launch->epilogue));
}

static void launch_second_pass(struct launch *launch, partial_list partials, struct ledger ledger) {
  unsigned lanes = launch->driver->target->lanes;
  struct shape shape = {number(1),
                        least(number(lanes), device_fact(launch, OFFRAMP_FACT_MAX_LANES)),
                        .max_lanes = lanes};
  ir_list body;
  struct ir_builder b = start_kernel(launch, &body);
  partials_save(&b, partials);
  finish_reductions(&b, launch, shape, partials, ledger);
  launch_kernel(launch, shape, body);
}

static void launch_groups(struct launch *launch, struct shape shape, ir_list work,
                          partial_list partials, bool per_lane) {
  const struct target *target = launch->driver->target;
  trace_nest(launch);
  ir_list body;
  struct ir_builder b = start_kernel(launch, &body);
  work = with_own_arrays(b.function, work);
  struct owners owners = {wide(ir_position(IR_GROUP)), shape.groups, shape.lanes};
  shape.groups = ir_let(&launch->host, "groups", place_allocations(launch, work, owners));
  partials_save(&b, partials);
  partials_clear(&b, partials);
  ir_append(&b, work);
  if (!partials.count) {
    explain_launch(launch, ir_list_of(launch->nest), launch_kernel(launch, shape, body));
    return;
  }

  if (per_lane)
    combine_lanes(&b, target, partials, shape.max_lanes);
  struct ledger ledger = {device_scratch(launch, ledger_bytes(partials, shape.groups)),
                          shape.groups, target->groups_cooperate};
  struct ir_builder first = when(&b, is_first_lane());
  ledger_write(&first, ledger, partials, ir_position(IR_GROUP));
  if (target->groups_cooperate) {
    struct ir_builder last =
        in_last_group(&b, ir_emit_library_call(&launch->host, IR_PTR, "offramp_ticket",
                                               launch->driver->entry.run, NULL));
    finish_reductions(&last, launch, shape, partials, ledger);
  }
  struct ir_function *kernel = launch_kernel(launch, shape, body);
  if (!target->groups_cooperate)
    launch_second_pass(launch, partials, ledger);
  explain_launch(launch, ir_list_of(launch->nest), kernel);
}

void launch_parallel(struct launch *launch, struct shape shape, ir_list work, partial_list partials,
                     bool per_lane) {
  struct launch plain = *launch, staged;
  struct shape staged_shape = shape;
  ir_list staged_work = work;
  if (stage_whole_arrays(&plain, &staged, &staged_shape, &staged_work)) {
    launch_groups(&staged, staged_shape, staged_work, partials, per_lane);
    explain_again(launch->driver);
  }
  launch_groups(&plain, shape, work, partials, per_lane);
}
