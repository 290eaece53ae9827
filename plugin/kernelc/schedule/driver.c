/* The making of one region's driver for one target.
   SPDX-License-Identifier: GPL-3.0-or-later */
#include "kernelc/schedule/driver.h"
#include "kernelc/schedule/prepare.h"
#include "kernelc/schedule/remarks.h"
#include "kernelc/schedule/serial.h"
#include "kernelc/schedule/trace.h"

#include <string.h>

/* Enough to fill any device, and small enough to multiply. */
enum { LARGE_COUNT = 1 << 20 };

const char *rewrite_name(enum rewrite rewrite) {
  static const char *const names[] = {
#define REWRITE(name, text) text,
#include "kernelc/schedule/rewrites.def"
#undef REWRITE
  };
  return names[rewrite];
}

unsigned rewrite_named(const char *name) {
  for (unsigned rewrite = 0; rewrite < REWRITE_COUNT; rewrite++)
    if (!strcmp(name, rewrite_name(rewrite)))
      return 1U << rewrite;
  return 0;
}

bool is_enabled(const struct driver *driver, enum rewrite rewrite) {
  return !(driver->options->disabled & 1U << rewrite);
}

bool is_on_host(const struct driver *driver) {
  return driver->target->id == OFFRAMP_TARGET_THREADS;
}

bool is_parallel(const struct ir_stmt *stmt) {
  return stmt->kind == IR_FOR && stmt->loop.facts.parallel;
}

bool holds_parallel_loop(ir_list list) {
  IR_EACH (stmt, list)
    if (is_parallel(stmt) || holds_parallel_loop(stmt->body) || holds_parallel_loop(stmt->orelse))
      return true;
  return false;
}

struct ir_expr *device_fact(struct launch *launch, enum offramp_fact fact) {
  return ir_emit_library_call(&launch->host, IR_I64, "offramp_fact", launch->driver->entry.run,
                              number(fact), NULL);
}

struct ir_expr *device_scratch(struct launch *launch, struct ir_expr *bytes) {
  struct driver *driver = launch->driver;
  return ir_emit_library_call(&launch->host, IR_PTR, "offramp_scratch", driver->entry.run,
                              number(driver->scratch_slots++), greatest(bytes, number(1)), NULL);
}

struct ir_expr *guess(const struct launch *launch, struct ir_expr *value) {
  return launch->guesses ? ir_copy_expr(launch->guesses, value) : value;
}

struct ir_expr *guess_count(struct launch *launch, struct ir_expr *count) {
  struct ir_expr *guessed = guess(launch, count);
  if (!ir_expr_equal(guessed, count))
    guessed = ir_select(below(number(0), guessed), guessed, number(LARGE_COUNT));
  return ir_let(&launch->host, "count", guessed);
}

bool variant_if(struct launch *launch, struct ir_expr *test, struct launch *variant) {
  if (launch->is_settled || ir_is_int(test, 0))
    return false;
  struct ir_stmt *choice = ir_emit_if(&launch->host, test);
  *variant = *launch;
  variant->host.list = &choice->body;
  launch->host.list = &choice->orelse;
  launch->is_settled = ir_is_int(test, 1);
  if (!launch->is_settled) {
    variant->variant = SPECIAL_VARIANT;
    launch->variant = LAST_VARIANT;
  }
  return true;
}

struct ir_function *outline(struct launch *launch, enum ir_function_kind kind, ir_list body,
                            ir_vars *inputs, ir_vars *twins) {
  struct driver *driver = launch->driver;
  struct ir_function *host = driver->entry.region->function;
  const char *name = ir_format("%s_%u", host->symbol->name, driver->outlined++);
  struct ir_function *function =
      ir_add_function(driver->entry.unit, name, kind, launch_place(launch));
  struct ir_renaming renaming = {.into = function};
  *inputs = ir_set_members(ir_live_before(body, (struct ir_set){0}), host);
  *twins = (ir_vars){0};
  IR_EACH (input, *inputs)
    IR_PUSH(*twins, ir_renamed(&renaming, input));
  function->body = ir_copy_list(&renaming, body);
  return function;
}

void refuse_region(struct driver *driver, struct ir_location at, const char *reason) {
  if (driver->refusal)
    return;
  driver->refusal = reason;
  driver->refused_at = at;
}

static void report_refusal(const struct driver *driver, struct ir_region *region) {
  enum offramp_target id = driver->target->id;
  bool told = id == OFFRAMP_TARGET_PIPELINE;
  for (int earlier = 0; earlier < (int)id; earlier++)
    told |= region->refusals[earlier] && !strcmp(region->refusals[earlier], driver->refusal);
  region->refusals[id] = driver->refusal;
  bool is_offload = region->construct == IR_OFFLOAD;
  const char *text = is_offload
                         ? describe_exclusion(driver)
                         : ir_format("on %s devices this region will run on host threads: %s",
                                     driver->target->name, driver->refusal);
  if (!told && !(is_offload && region->refusals[id - 1]))
    ir_remark(driver->entry.unit, IR_REMARK_WARNING,
              is_offload ? region->function->at : driver->refused_at, NULL, "%s", text);
  ir_remark(driver->entry.unit, IR_REMARK_MISSED, driver->refused_at, region->user_function,
            "Accelerator restriction: %s", text)
      ->targets = 1U << id;
}

void schedule_region(struct ir_unit *unit, struct ir_region *region, enum offramp_target target,
                     const struct schedule_options *options) {
  static const char *const roles[] = {"threads", "cuda", "opencl", "pipeline"};
  size_t earlier_functions = unit->functions.count;
  size_t earlier_remarks = unit->remarks.count;
  struct driver driver = {entry_open(unit, region, roles[target]), target_facts(target),
                          .options = options, .trace = new_trace(options),
                          .explanation = new_explanation()};
  if (calls_routines(region->function->body))
    region->flags |= OFFRAMP_REGION_CALLS_ROUTINES;
  prepare_nests(&driver);
  bool on_host = is_on_host(&driver);
  if (!on_host && region->construct == IR_OFFLOAD)
    region->flags |= move_serial_work_to_host(&driver);
  ir_list body = on_host ? drive_threads(&driver) : drive_device(&driver);
  if (driver.refusal) {
    unit->functions.count = earlier_functions;
    unit->remarks.count = earlier_remarks;
    report_refusal(&driver, region);
    return;
  }
  finish_explaining(&driver);
  if (entry_close(&driver.entry, body, on_host ? NULL : "offramp_read"))
    region->flags |= OFFRAMP_REGION_READS_DEVICE;
  driver.entry.region->function->is_minor |= !on_host && !driver.has_host_loops;
  region->callees = driver.callees;
  region->drivers[target] = driver.entry.region->function->symbol;
  for (size_t f = earlier_functions; target == OFFRAMP_TARGET_OPENCL && f < unit->functions.count;
       f++)
    region->needs |= unit->functions.items[f]->needs;
}
