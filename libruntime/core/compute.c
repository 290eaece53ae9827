/* Compute constructs: map the data, choose the code, and run it in queue order.
   SPDX-License-Identifier: MIT */
#include "core/placement.h"
#include "core/slicing.h"
#include "core/unit.h"
#include "report/message.h"
#include <stdlib.h>
#include <string.h>

static size_t globals_offset(const struct offramp_region *region) {
  return OFR_ROUND_UP((size_t)region->record_bytes, sizeof(void *));
}

static size_t record_size(const struct offramp_region *region) {
  return globals_offset(region) + (size_t)region->global_count * sizeof(void *);
}

/* A copy of a record that has room for the region's globals, and is as well aligned as any. */
enum { RECORD_ALIGNMENT = 64, USUAL_RECORD_BYTES = 1024 };
struct record {
  char *bytes;
  _Alignas(RECORD_ALIGNMENT) char inside[USUAL_RECORD_BYTES];
};

static char *allocate_record(const struct offramp_region *region) {
  char *bytes =
      aligned_alloc(RECORD_ALIGNMENT, OFR_ROUND_UP(record_size(region) + 1, RECORD_ALIGNMENT));
  if (!bytes)
    ofr_fatal(region->site, "out of host memory");
  return bytes;
}

static void fill_record(char *copy, const struct offramp_region *region, const void *record) {
  if (region->record_bytes > 0)
    memcpy(copy, record, (size_t)region->record_bytes);
  for (size_t i = 0; i < (size_t)region->global_count; i++)
    ofr_store_pointer(copy + globals_offset(region) + i * sizeof(void *), region->globals[i].base);
}

static void copy_record(struct record *copy, const struct offramp_region *region,
                        const void *record) {
  copy->bytes = record_size(region) <= sizeof copy->inside ? copy->inside : allocate_record(region);
  fill_record(copy->bytes, region, record);
}

static void free_record(struct record *copy) {
  if (copy->bytes != copy->inside)
    free(copy->bytes);
}

static void *bound_address(const struct ofr_binding *binding) {
  return binding->shift ? binding->base + binding->shift : binding->base;
}

void ofr_translate_record(const struct offramp_run *run, size_t directive_maps, char *record) {
  const struct offramp_region *region = run->region;
  for (int64_t i = 0; i < region->argument_count; i++)
    ofr_store_pointer(record + (size_t)region->arguments[i].offset,
                      bound_address(&run->bindings[region->arguments[i].map]));
  for (size_t i = 0; i < (size_t)region->global_count; i++)
    ofr_store_pointer(record + globals_offset(region) + i * sizeof(void *),
                      bound_address(&run->bindings[directive_maps + i]));
}

/* ---- What reports hear ---- */

struct ofr_event *ofr_begin_heard_run(struct offramp_run *run, const struct ofr_plan *plan,
                                      size_t directive_maps, const void *record) {
  char *copy = allocate_record(run->region);
  fill_record(copy, run->region, record);
  if (run->bindings)
    ofr_translate_record(run, directive_maps, copy);
  struct ofr_event event = {OFR_EVENT_RUN, run->region->site, run->queue,
                            .run = run,    .plan = plan,      .record = copy};
  return ofr_begin(ofr_duplicate(&event, sizeof event));
}

void ofr_end_heard_run(struct ofr_event *span) {
  ofr_end(span);
  free((void *)span->record);
  free(span);
}

/* ---- Shared memory ---- */

__attribute__((noinline)) static void execute_with_globals(struct offramp_run *run,
                                                           struct ofr_code code, void *record) {
  struct record copy;
  copy_record(&copy, run->region, record);
  ofr_execute(run, code, copy.bytes);
  free_record(&copy);
}

static void run_in_place(const struct offramp_region *region, void *record,
                         const struct offramp_directive *directive, struct ofr_queue *queue,
                         struct ofr_placement placement) {
  struct offramp_run run = {region,
                            queue,
                            queue->device,
                            placement,
                            .maps = directive->maps,
                            .map_count = (size_t)directive->map_count};
  struct ofr_code code = {NULL, region->as_written};
  if (queue->device->kind == OFR_MULTICORE)
    code.driver = region->drivers[OFFRAMP_TARGET_THREADS];
  OFR_SPAN(construct, OFR_EVENT_COMPUTE, directive->site, queue, .directive = directive);
  struct ofr_event *span = ofr_begin_run(&run, NULL, 0, record);
  if (code.driver && region->global_count > 0)
    execute_with_globals(&run, code, record);
  else
    ofr_execute(&run, code, record);
  ofr_end_run(span);
}

void ofr_run_as_written(const struct offramp_region *region, void *record,
                        const struct offramp_directive *directive) {
  run_in_place(region, record, directive, ofr_host_queue(OFR_HOST, region->site),
               (struct ofr_placement){0});
}

/* The host's data may be what the queues that it waits for are producing. */
__attribute__((noinline)) static void run_on_host(const struct offramp_region *region, void *record,
                                                  const struct offramp_directive *directive) {
  struct ofr_device *device = ofr_sibling_if_open(OFFRAMP_NO_VALUE, region->site);
  if (device)
    ofr_obey_waits(ofr_own_queue(device), directive);
  ofr_run_as_written(region, record, directive);
}

/* ---- Separate memory ---- */

const char *ofr_missing_driver(const struct offramp_region *region, enum offramp_target target) {
  if (region->drivers[target])
    return NULL;
  return region->refusals[target] ? region->refusals[target]
                                  : "it was compiled without support for such devices";
}

const char *ofr_refusal(const struct offramp_region *region, struct ofr_device *device) {
  enum offramp_target target = device->facts.target;
  if (ofr_runs_host_code(device))
    return NULL;
  if (!region->drivers[target])
    return ofr_missing_driver(region, target);
  if ((region->flags & OFFRAMP_REGION_IN_PLACE) && (region->flags & OFFRAMP_REGION_STORES_POINTERS))
    return "it stores pointers, which must lead to the host's data";
  if (!device->backend->refusal)
    return NULL;
  return device->backend->refusal(device->handle, region, ofr_loaded_word(region->unit, device));
}

static struct ofr_code host_code(const struct offramp_region *region) {
  return (struct ofr_code){region->drivers[OFFRAMP_TARGET_THREADS],
                           region->isolated ? region->isolated : region->as_written};
}

struct deferred_run {
  struct offramp_run run;
  struct ofr_code code;
  char *record;
};

static void perform_run(struct ofr_queue *queue, const struct ofr_task *task) {
  (void)queue;
  struct deferred_run *pending = task->to;
  ofr_execute(&pending->run, pending->code, pending->record);
}

static void perform_deferred_run(struct ofr_queue *queue, const struct ofr_task *task) {
  struct deferred_run *pending = task->to;
  perform_run(queue, task);
  free((void *)pending->run.units);
  free(pending->run.bindings);
  free(pending->record);
  free(pending);
}

static void defer(struct offramp_run *run, struct ofr_code code, const char *record) {
  const struct offramp_region *region = run->region;
  struct deferred_run *pending = ofr_allocate(sizeof *pending);
  *pending = (struct deferred_run){*run, code, allocate_record(region)};
  memcpy(pending->record, record, record_size(region));
  pending->run.deferred = true;
  pending->run.bindings = ofr_duplicate(run->bindings, run->map_count * sizeof *run->bindings);
  run->units = NULL;
  ofr_defer(run->queue, &(struct ofr_task){perform_deferred_run, region->site, .to = pending});
}

static void launch(struct offramp_run *run, struct ofr_code code, char *record) {
  struct ofr_queue *queue = run->queue;
  if (ofr_is_deferring(queue) ||
      (ofr_is_async(queue) && (run->region->flags & OFFRAMP_REGION_READS_DEVICE))) {
    defer(run, code, record);
    return;
  }
  struct deferred_run now = {*run, code, record};
  ofr_perform(queue, &(struct ofr_task){perform_run, run->region->site, .to = &now});
}

void ofr_launch_code(struct offramp_run *run, struct ofr_code code, size_t directive_maps,
                     const void *record) {
  struct record copy;
  copy_record(&copy, run->region, record);
  ofr_translate_record(run, directive_maps, copy.bytes);
  launch(run, code, copy.bytes);
  free_record(&copy);
}

void ofr_launch_slice(struct offramp_run *run, size_t directive_maps, const char *record) {
  ofr_launch_code(run, (struct ofr_code){run->region->drivers[run->device->facts.target], NULL},
                  directive_maps, record);
}

static void run_entered(struct offramp_run *run, struct ofr_plan *plan, bool refused,
                        size_t directive_maps, char *record) {
  const struct offramp_region *region = run->region;
  const struct ofr_device *device = run->device;
  if (plan->stray)
    ofr_warn_once(region->site,
                  "this region runs on host threads, not on %s device %d: %s points to data that "
                  "is not present and whose size is unknown; name it in a data clause, with bounds",
                  device->backend->name, device->number, plan->stray);
  if (!ofr_runs_host_code(device) && (refused || plan->stray)) {
    ofr_run_staged(run, plan, host_code(region), directive_maps, record);
    return;
  }
  ofr_translate_record(run, directive_maps, record);
  if (plan->stray || plan->on_host) {
    /* It uses the host's own data, which the host must then leave alone. */
    launch(run, host_code(region), record);
    ofr_wait(run->queue, region->site);
  } else if (ofr_runs_host_code(device)) {
    launch(run, host_code(region), record);
  } else {
    launch(run, (struct ofr_code){region->drivers[device->facts.target], NULL}, record);
  }
}

static bool is_refused(const struct offramp_region *region, struct ofr_device *device) {
  const char *reason = ofr_refusal(region, device);
  if (reason)
    ofr_warn_once(region->site, "this region runs on host threads, not on %s device %d: %s",
                  device->backend->name, device->number, reason);
  return reason != NULL;
}

/* Leaves the table locked. */
static void enter_for_region(struct offramp_run *run, struct ofr_plan *plan,
                             const struct offramp_directive *directive, const void *record,
                             bool may_slice, bool splits) {
  OFR_SPAN(span, OFR_EVENT_ENTER, directive->site, run->queue, .is_implicit = true,
           .directive = directive);
  pthread_mutex_lock(&plan->table->lock);
  ofr_plan_region(run, plan, directive, record);
  plan->postpones = may_slice && (splits || ofr_may_pipeline(plan));
  ofr_enter(plan);
}

/* Unlocks the table. */
static void leave_after_region(struct ofr_plan *plan, const struct offramp_directive *directive) {
  OFR_SPAN(span, OFR_EVENT_EXIT, directive->site, plan->mover.queue, .is_implicit = true,
           .directive = directive);
  ofr_leave(plan);
  pthread_mutex_unlock(&plan->table->lock);
  ofr_complete(plan->mover.queue, directive->site);
}

__attribute__((noinline)) static void run_apart(const struct offramp_region *region, void *record,
                                                const struct offramp_directive *directive,
                                                struct ofr_queue *own,
                                                struct ofr_placement placement) {
  const struct offramp_site *site = directive->site;
  struct ofr_queue *queue = ofr_queue_for(own, directive->async, site);
  struct offramp_run run = {region, queue, queue->device, .placement = placement};
  OFR_SPAN(construct, OFR_EVENT_COMPUTE, site, queue, .directive = directive);
  ofr_admit_region(queue, region);
  bool refused = is_refused(region, queue->device);
  if ((region->flags & OFFRAMP_REGION_CALLS_ROUTINES) || !region->drivers[OFFRAMP_TARGET_THREADS])
    run.units = ofr_linked_units(region->unit, NULL);
  struct record copy;
  copy_record(&copy, region, record);
  ofr_obey_waits(queue, directive);

  bool splits = region->slices && ofr_prepare_split(queue->device, site);

  struct ofr_plan plan;
  ofr_start_plan(&plan, OFR_FOR_REGION, queue, site);
  enter_for_region(&run, &plan, directive, copy.bytes, region->slices && !refused, splits);

  OFR_VECTOR(struct ofr_binding, 32) bindings;
  OFR_START(bindings);
  for (const struct ofr_piece *at = plan.pieces.at; at < plan.pieces.at + run.map_count; at++)
    *OFR_APPEND(bindings) = (struct ofr_binding){at->base, at->extent, at->shift};
  run.bindings = bindings.at;
  size_t directive_maps = (size_t)directive->map_count;
  struct ofr_event *span = ofr_begin_run(&run, &plan, directive_maps, copy.bytes);
  if (plan.postpones && ofr_run_in_slices(&run, &plan, splits, directive_maps, copy.bytes)) {
    ofr_end_run(span);
  } else {
    pthread_mutex_unlock(&plan.table->lock);
    run_entered(&run, &plan, refused, directive_maps, copy.bytes);
    ofr_end_run(span);
    pthread_mutex_lock(&plan.table->lock);
  }
  if (region->flags & OFFRAMP_REGION_SHARES_POINTERS)
    ofr_share_pointers(&plan);
  leave_after_region(&plan, directive);
  ofr_finish_plan(&plan);
  OFR_FINISH(bindings);
  free((void *)run.units);
  free_record(&copy);
}

__attribute__((noinline)) static struct ofr_placement
place(const struct offramp_region *region, const void *record,
      const struct offramp_directive *directive) {
  struct record copy;
  copy_record(&copy, region, record);
  struct ofr_placement placement = ofr_place_region(region, directive, copy.bytes);
  free_record(&copy);
  return placement;
}

void offramp_compute(const struct offramp_region *region, void *record,
                     struct offramp_directive *directive) {
  if (!directive->condition) {
    run_on_host(region, record, directive);
    return;
  }
  struct ofr_placement placement = {0};
  if (region->estimate && !ofr_self.run && ofr_is_choice_free())
    placement = place(region, record, directive);
  struct ofr_queue *queue =
      placement.threads ? ofr_host_queue(OFR_MULTICORE, region->site) : ofr_current(region->site);
  if (queue->device->backend->shares_memory)
    run_in_place(region, record, directive, queue, placement);
  else
    run_apart(region, record, directive, queue, placement);
}
