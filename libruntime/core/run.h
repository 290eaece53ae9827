/* One execution of a compute region.
   SPDX-License-Identifier: MIT */
#ifndef OFFRAMP_CORE_RUN_H
#define OFFRAMP_CORE_RUN_H

#include "core/linger.h"
#include "core/plan.h"
#include "report/event.h"

/* Where a map's data is while the region runs. */
struct ofr_binding {
  char *base;
  struct ofr_range host; /* empty if unknown */
  ptrdiff_t shift;
};

struct offramp_run {
  const struct offramp_region *region;
  struct ofr_queue *queue;         /* of the device that runs the driver */
  const struct ofr_device *device; /* that the program chose, which differs when it is staged */
  struct ofr_placement placement;
  bool launched;
  bool deferred; /* on its queue's thread, so the host has moved on */

  struct ofr_estimate *estimate; /* while `estimate` runs */

  /* With shared memory there are only the directive's maps. */
  const struct offramp_map *maps;
  /* Otherwise those are followed by the region's globals, and then by those of `units`. */
  struct ofr_binding *bindings;
  size_t map_count;
  const struct offramp_unit **units; /* null if it needs no globals but its own */
  size_t first_unit_global;

  struct ofr_inference *inference; /* while `infer` runs */
  struct ofr_slicing *slicing;     /* while `slices` runs */
  struct ofr_meter *meter;         /* in its place, while that runs for the profile */
  struct ofr_card *card;           /* of a LEO region, or null */
  struct ofr_replay *replay;       /* for OFFRAMP_COMPARE, from before the run until after it */
  const int64_t *slice;            /* the limits of the outer loop, or null if it runs whole */

  /* For a driver that runs serial code itself. */
  struct ofr_view *views;
  bool has_queued;                  /* work, since it last waited */
  int64_t first_slot, slots_in_use; /* of scratch memory: a routine's follow its caller's */
};

/* view.c: sends what a driver has changed in its views to the device, and closes them. */
void ofr_write_views_back(struct offramp_run *run);
/* Closes the view of the block at ADDRESS, whose contents no longer matter. */
void ofr_forget_view(struct offramp_run *run, const void *address);

static inline void ofr_close_views(struct offramp_run *run) {
  if (run->views)
    ofr_write_views_back(run);
}

static inline void ofr_before_queueing(struct offramp_run *run) {
  ofr_close_views(run);
  run->has_queued = true;
}

/* What a run executes. */
struct ofr_code {
  offramp_driver *driver;
  void (*serial)(void *record); /* if there is no driver */
};

static inline void ofr_call_code(struct offramp_run *run, struct ofr_code code, void *record) {
  struct offramp_run *outer = ofr_self.run;
  ofr_self.run = run;
  if (code.driver)
    code.driver(run, record);
  else
    code.serial(record);
  ofr_close_views(run);
  ofr_self.run = outer;
}

/* launch.c: the same, while a report listens. */
void ofr_execute_aloud(struct offramp_run *run, struct ofr_code code, void *record);

static inline void ofr_execute(struct offramp_run *run, struct ofr_code code, void *record) {
  if (ofr_runs_host_code(run->queue->device))
    ofr_settle();
  if (ofr_heard(OFR_EVENT_LAUNCH))
    ofr_execute_aloud(run, code, record);
  else
    ofr_call_code(run, code, record);
}

struct ofr_event *ofr_begin_heard_run(struct offramp_run *run, const struct ofr_plan *plan,
                                      size_t directive_maps, const void *record);
void ofr_end_heard_run(struct ofr_event *span);

/* The span of a RUN event; null unless a report listens.  RECORD is the program's. */
static inline struct ofr_event *ofr_begin_run(struct offramp_run *run, const struct ofr_plan *plan,
                                              size_t directive_maps, const void *record) {
  return ofr_heard(OFR_EVENT_RUN) ? ofr_begin_heard_run(run, plan, directive_maps, record) : NULL;
}

static inline void ofr_end_run(struct ofr_event *span) {
  if (span)
    ofr_end_heard_run(span);
}

/* The arguments of offramp_launch_threads. */
struct ofr_shares {
  struct offramp_run *run;
  offramp_share *share;
  int64_t parts;
  const uint64_t *arguments;
};

/* one-off.c: runs SHARES on THREADS new threads, this one among them.  False if it is time for
   libgomp's team to do so. */
bool ofr_share_once(const struct ofr_shares *shares, int threads);

/* Overwrites the pointers in RECORD with their bindings' addresses. */
void ofr_translate_record(const struct offramp_run *run, size_t directive_maps, char *record);

/* Runs REGION at once on the calling thread, with the host's data. */
void ofr_run_as_written(const struct offramp_region *region, void *record,
                        const struct offramp_directive *directive);
/* Why REGION has no driver for TARGET, or null. */
const char *ofr_missing_driver(const struct offramp_region *region, enum offramp_target target);
/* Why DEVICE cannot run REGION itself, or null. */
const char *ofr_refusal(const struct offramp_region *region, struct ofr_device *device);
/* Queues CODE, on a copy of RECORD with the run's own bindings. */
void ofr_launch_code(struct offramp_run *run, struct ofr_code code, size_t directive_maps,
                     const void *record);
/* The same for the driver of the run's device. */
void ofr_launch_slice(struct offramp_run *run, size_t directive_maps, const char *record);

/* infer.c: fills the empty PLAN with the run's maps, narrowed by the region's `infer`. */
void ofr_plan_region(struct offramp_run *run, struct ofr_plan *plan,
                     const struct offramp_directive *directive, const void *record);

/* stage.c: runs CODE on host threads against a copy of the device data that PLAN has entered. */
void ofr_run_staged(struct offramp_run *run, struct ofr_plan *plan, struct ofr_code code,
                    size_t directive_maps, char *record);

#endif
