/* LEO's directives: choose a card, move the data, and run the region between.
   SPDX-License-Identifier: MIT */
#include "offload.h"
#include "offload/job.h"
#include <stdlib.h>

static void set_status(const struct offramp_offload *offload, _Offload_status status) {
  if (offload->status)
    *(_Offload_status *)offload->status = status;
}

static pthread_mutex_t *lock_of(const struct ofr_job *job) {
  return &job->bulk.card->device->table.lock;
}

/* ---- The region ---- */

typedef OFR_VECTOR(struct ofr_binding, 32) binding_list;

static void bind_statics(struct ofr_job *job, binding_list *bindings,
                         const struct offramp_map *maps, int64_t count) {
  for (const struct offramp_map *map = maps; map < maps + count; map++) {
    struct ofr_static *variable =
        ofr_require_static(map->name, ofr_range_of(map->start, (size_t)map->bytes));
    struct ofr_instance *instance = ofr_static_instance(job->work.card, variable);
    if (!instance->memory.block) {
      ofr_require_memory(job->work, instance, map->name);
      ofr_wait(job->work.queue, job->work.site);
      instance->memory.creator = NULL;
    }
    *OFR_APPEND(*bindings) =
        (struct ofr_binding){map->base, instance->memory.host, instance->memory.shift};
  }
}

/* Isolated code finds static variables for itself; kernels are handed them. */
static void bind(struct ofr_job *job, struct offramp_run *run, binding_list *bindings) {
  const struct offramp_region *region = job->region;
  OFR_EACH_ITEM(item, job) {
    *OFR_APPEND(*bindings) = ofr_bind_item(job, item);
  }
  bind_statics(job, bindings, region->globals, region->global_count);
  run->first_unit_global = bindings->count;
  if (!ofr_runs_host_code(run->device) && (region->flags & OFFRAMP_REGION_CALLS_ROUTINES)) {
    run->units = ofr_linked_units(region->unit, NULL);
    for (const struct offramp_unit **unit = run->units; *unit; unit++)
      bind_statics(job, bindings, (*unit)->globals, (*unit)->global_count);
  }
  run->bindings = bindings->at;
  run->map_count = bindings->count;
}

static struct ofr_code code_for(const struct offramp_region *region, struct ofr_device *device) {
  if (ofr_runs_host_code(device))
    return (struct ofr_code){region->drivers[OFFRAMP_TARGET_THREADS], ofr_emulate};
  const char *refusal = ofr_refusal(region, device);
  if (refusal)
    ofr_offload_error(region->site, NULL,
                      "%s device %d cannot run this region, which was loaded too late to rule it "
                      "out: %s; set ACC_DEVICE_TYPE=emulator",
                      device->backend->name, device->number, refusal);
  return (struct ofr_code){region->drivers[device->facts.target], NULL};
}

/* From here on the host no longer knows what the region may change. */
static void forget_values(struct ofr_job *job) {
  job->work.card->regions++;
  OFR_EACH_ITEM(item, job) {
    if (item->holder && ofr_has_term(item, OFFRAMP_TERM_CHANGED))
      item->holder->is_known = false;
    if (item->home && ofr_has_term(item, OFFRAMP_TERM_TARGET))
      item->home->origin->flags |= OFFRAMP_STATIC_WRITTEN;
  }
}

/* Other threads may use the card while this one waits for the region. */
static void run_region(struct ofr_job *job, const void *record) {
  struct ofr_errand work = job->work;
  struct offramp_run run = {job->region, work.queue, work.card->device, .card = work.card};
  binding_list bindings;
  OFR_START(bindings);
  bind(job, &run, &bindings);
  forget_values(job);
  if (job->report)
    ofr_take_time(work, &job->report->started_at);
  bool is_signalled = ofr_is_async(job->bulk.queue);
  if (!is_signalled)
    pthread_mutex_unlock(lock_of(job));
  struct ofr_event *span = ofr_begin_run(&run, NULL, job->items.count, record);
  ofr_launch_code(&run, code_for(job->region, work.card->device), job->items.count, record);
  ofr_end_run(span);
  if (job->report)
    ofr_take_time(work, &job->report->ended_at);
  if (!is_signalled) {
    ofr_join(job->bulk.queue, work.queue, work.site);
    job->work.queue = job->bulk.queue;
    pthread_mutex_lock(lock_of(job));
  }
  free((void *)run.units);
  OFR_FINISH(bindings);
}

/* ---- The directive ---- */

static void choose_queues(struct ofr_job *job, struct ofr_errand own) {
  bool signals = job->offload->flags & OFFRAMP_OFFLOAD_SIGNALS;
  if (signals)
    job->bulk.queue = job->work.queue = ofr_signal_queue(own);
  if (job->region &&
      ((ofr_runs_host_code(own.card->device) && ofr_needs_own_thread(job->region)) || signals))
    job->work.queue = ofr_region_queue(own);
}

static void carry_out(struct ofr_job *job, const void *record) {
  const struct offramp_site *site = job->bulk.site;
  ofr_order_items(job);
  ofr_move_items(job, OFFRAMP_MAP_TO, false);
  ofr_join(job->work.queue, job->bulk.queue, site);
  ofr_move_items(job, OFFRAMP_MAP_TO, true);
  ofr_set_pointers(job);
  if (job->region)
    run_region(job, record);
  ofr_move_items(job, OFFRAMP_MAP_FROM, true);
  if (job->work.queue != job->bulk.queue)
    ofr_note_region(job->work.card);
  ofr_join(job->bulk.queue, job->work.queue, site);
  ofr_move_items(job, OFFRAMP_MAP_FROM, false);
  ofr_note_items(job);
}

static void finish(struct ofr_job *job) {
  const struct offramp_offload *offload = job->offload;
  bool signals = offload->flags & OFFRAMP_OFFLOAD_SIGNALS;
  if (job->report) {
    job->report->sent = job->sent;
    job->report->received = job->received;
    job->report->queue = job->bulk.queue;
  }
  if (signals) {
    ofr_trace(job->report, "[Signal]", "signal : 0x%lx", (unsigned long)offload->directive->async);
    ofr_signal(job->bulk, offload->directive->async, job->report);
  }
  pthread_mutex_unlock(lock_of(job));
  ofr_complete(job->bulk.queue, job->bulk.site);
  if (!signals)
    ofr_end_report(job->report);
}

static void await_tags(const struct ofr_job *job) {
  const struct offramp_directive *directive = job->offload->directive;
  for (int64_t i = 0; i < directive->wait_count; i++) {
    ofr_trace(job->report, "[Signal]", "waits  : 0x%lx", (unsigned long)directive->waits[i]);
    ofr_await_tag(job->bulk.card, directive->waits[i], directive->site);
  }
}

/* Whether all that the job does is in the order of the thread's own queue, where nothing can tell
   that earlier work is not yet done. */
static bool may_linger(const struct ofr_job *job) {
  return !job->report && !(job->offload->flags & OFFRAMP_OFFLOAD_SIGNALS) &&
         job->offload->directive->wait_count == 0 &&
         !(job->region && (job->region->flags & OFFRAMP_REGION_READS_DEVICE));
}

/* Returns false if the card has no room, and the directive can say so. */
static bool run_on_card(struct ofr_card *card, const struct offramp_region *region,
                        const void *record, const struct offramp_offload *offload) {
  const struct ofr_errand own = {card, ofr_own_queue(card->device), offload->directive->site};
  OFR_SPAN(span, region ? OFR_EVENT_COMPUTE : OFR_EVENT_UPDATE, own.site, own.queue,
           .directive = offload->directive);
  struct ofr_job job;
  job.offload = offload;
  job.region = region;
  job.bulk = job.work = own;
  job.sent = (size_t)offload->value_bytes;
  job.received = 0;
  job.report = ofr_start_report(card, own.site);
  OFR_START(job.items);
  if (!may_linger(&job))
    ofr_settle();
  await_tags(&job);
  if (region && !(offload->flags & OFFRAMP_OFFLOAD_SIGNALS))
    ofr_await_regions(own);
  if (region)
    ofr_admit_region(own.queue, region);

  pthread_mutex_lock(lock_of(&job));
  ofr_realise_statics(own);
  choose_queues(&job, own);
  ofr_trace(job.report, "[State]", "Start %s", region ? "Offload" : "Transfer");
  const struct ofr_item *homeless = ofr_place_items(&job);
  if (homeless && !offload->status && !(offload->flags & OFFRAMP_OFFLOAD_OPTIONAL))
    ofr_report_no_room(own, homeless->map->name);
  if (!homeless)
    carry_out(&job, record);
  ofr_release_items(&job, !homeless);
  finish(&job);
  OFR_FINISH(job.items);
  set_status(offload,
             homeless ? (_Offload_status){OFFLOAD_OUT_OF_MEMORY, card->number, 0, 0}
                      : (_Offload_status){OFFLOAD_SUCCESS, card->number, job.sent, job.received});
  return !homeless;
}

/* Returns whether the region, if there is one, is left for the host to run. */
static bool falls_to_host(const struct offramp_region *region, const void *record,
                          const struct offramp_offload *offload) {
  const struct offramp_site *site = offload->directive->site;
  bool is_optional = offload->flags & OFFRAMP_OFFLOAD_OPTIONAL;
  if (!offload->directive->condition) {
    set_status(offload, (_Offload_status)OFFLOAD_STATUS_INITIALIZER);
    return true;
  }
  if (offload->device < -1)
    ofr_offload_error(site, NULL, "expected a number greater than or equal to -1");
  if (ofr_card_count() > 0)
    return !run_on_card(ofr_open_card(offload->device, site), region, record, offload) &&
           is_optional;
  if (!is_optional && !offload->status)
    ofr_offload_error(site, NULL, "cannot offload to MIC - device is not available");
  set_status(offload, (_Offload_status){OFFLOAD_UNAVAILABLE, -1, 0, 0});
  return is_optional;
}

void offramp_offload(const struct offramp_region *region, void *record,
                     const struct offramp_offload *offload) {
  /* Code that is on a device already goes on there. */
  if (ofr_running_card()) {
    if (region)
      region->isolated(record);
  } else if (falls_to_host(region, record, offload) && region) {
    ofr_run_as_written(region, record, offload->directive);
  }
}
