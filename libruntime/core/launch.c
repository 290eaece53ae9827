/* A region's launches, on a device or on host threads, and what reports hear of them.
   SPDX-License-Identifier: MIT */
#include "core/run.h"
#include "core/unit.h"
#include "report/timing.h"
#include <omp.h>

struct heard_launch {
  struct ofr_event event;
  struct ofr_timed *timed;
};

/* The caller has set the event's line and sizes. */
static void begin_launch(struct heard_launch *launch, struct offramp_run *run) {
  struct ofr_event *event = &launch->event;
  event->kind = OFR_EVENT_LAUNCH;
  event->site = run->region->site;
  event->queue = run->queue;
  event->run = run;
  run->launched = true;
  ofr_begin(event);
  if (event->groups > 0)
    launch->timed =
        OFR_START_TIMING(event->site, run->queue, .line = event->line, .work = OFR_EVENT_LAUNCH);
}

static void end_launch(struct heard_launch *launch) {
  if (launch->timed)
    ofr_stop_timing(launch->timed);
  ofr_end(&launch->event);
}

/* Serial code counts as a launch.  So does a driver that has launched nothing, with no gangs if a
   GPU had nothing to do. */
void ofr_execute_aloud(struct offramp_run *run, struct ofr_code code, void *record) {
  struct heard_launch launch = {
      .event = {.groups = ofr_runs_host_code(run->queue->device), .lanes = 1, .start = ofr_now()}};
  if (code.driver)
    ofr_call_code(run, code, record);
  if (run->launched)
    return;
  begin_launch(&launch, run);
  if (!code.driver)
    ofr_call_code(run, code, record);
  else if (launch.timed)
    launch.timed->event.start = launch.event.start;
  end_launch(&launch);
}

/* ---- Kernels ---- */

static void launch_kernel(const struct offramp_run *run, struct ofr_launch *launch) {
  const struct ofr_queue *queue = run->queue;
  ofr_check(queue->device, run->region->site,
            queue->device->backend->launch(queue->handle, launch));
}

__attribute__((noinline)) static void launch_kernel_aloud(struct offramp_run *run,
                                                          struct ofr_launch *launch) {
  const struct offramp_kernel *kernel = &launch->unit->kernels[launch->kernel];
  struct heard_launch heard = {.event = {.line = kernel->line,
                                         .kernel = kernel->name,
                                         .groups = launch->groups,
                                         .lanes = launch->lanes,
                                         .scratchpad_bytes = launch->scratchpad_bytes}};
  begin_launch(&heard, run);
  launch->marks = heard.timed ? &heard.timed->marks : NULL;
  launch_kernel(run, launch);
  heard.event.lanes = launch->lanes;
  end_launch(&heard);
}

void offramp_launch_kernel(struct offramp_run *run, int64_t kernel, int64_t groups, int64_t lanes,
                           int64_t scratchpad_bytes, const uint64_t *arguments) {
  if (groups <= 0)
    return;
  ofr_before_queueing(run);
  struct offramp_unit *unit = run->region->unit;
  /* Output waits in a buffer of fixed size, and other units' routines may have some too. */
  if ((unit->kernels[kernel].needs & OFFRAMP_NEEDS_PRINTF) || (run->units && run->units[1]))
    ofr_stop_lingering();
  struct ofr_launch launch = {
      unit,      ofr_loaded_word(unit, run->queue->device), kernel, groups, scratchpad_bytes, lanes,
      arguments, .may_be_held = ofr_self.may_linger};
  if (ofr_heard(OFR_EVENT_LAUNCH))
    launch_kernel_aloud(run, &launch);
  else
    launch_kernel(run, &launch);
}

/* ---- Host threads ---- */

/* The team's size ignores PARTS, since libgomp ends the threads that a smaller team leaves out.
   Each thread starts with the part of its own number, which is then likely to be in its cache. */
static void share_out(struct offramp_run *run, offramp_share *share, int64_t parts, int threads,
                      const uint64_t *arguments) {
  atomic_long taken = 0;
#pragma omp parallel num_threads(threads)
  {
    struct offramp_run *outer = ofr_self.run;
    ofr_self.run = run;
    int64_t team = omp_get_num_threads();
    bool has_spare_parts = parts > team;
    for (int64_t part = omp_get_thread_num(); part < parts;
         part = has_spare_parts ? team + taken++ : parts)
      share(arguments, part, parts);
    ofr_self.run = outer;
  }
}

static inline void run_shares(struct offramp_run *run, offramp_share *share, int64_t parts,
                              const uint64_t *arguments) {
  int threads =
      run->placement.threads ? run->placement.threads : (int)run->queue->device->facts.units;
  /* In the child of a fork, libgomp would wait for ever for the parent's threads. */
  if (parts > 1 && threads > 1 && !ofr_forked()) {
    if (!run->placement.threads ||
        !ofr_share_once(&(struct ofr_shares){run, share, parts, arguments}, threads))
      share_out(run, share, parts, threads, arguments);
    return;
  }
  for (int64_t part = 0; part < parts; part++)
    share(arguments, part, parts);
}

__attribute__((noinline)) static void run_shares_aloud(struct offramp_run *run, int64_t line,
                                                       offramp_share *share, int64_t parts,
                                                       const uint64_t *arguments) {
  struct heard_launch heard = {.event = {.line = line, .groups = parts, .lanes = 1}};
  begin_launch(&heard, run);
  run_shares(run, share, parts, arguments);
  end_launch(&heard);
}

void offramp_launch_threads(struct offramp_run *run, int64_t line, offramp_share *share,
                            int64_t parts, const uint64_t *arguments) {
  if (ofr_heard(OFR_EVENT_LAUNCH))
    run_shares_aloud(run, line, share, parts, arguments);
  else
    run_shares(run, share, parts, arguments);
}
