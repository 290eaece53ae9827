/* Where a region runs when neither the environment nor the program has named a device.
   SPDX-License-Identifier: MIT

   Each thread keeps its own account, so that no choice depends on which thread got ahead. */
#include "core/placement.h"
#include "core/declare.h"
#include "core/estimate.h"
#include <link.h>
#include <string.h>

static const double gpu_start = 250e6; /* nanoseconds */

/* What a GPU would have saved on this thread's regions so far. */
static _Thread_local double forgone;

static bool has_gpu(void) {
  return !ofr_backends[ofr_current_kind()]->shares_memory;
}

static bool uses_gpu_already(void) {
  return ofr_self.queue && !ofr_self.queue->device->backend->shares_memory;
}

/* Every object has the count of those that were ever loaded, so the search is seldom repeated. */
struct search {
  unsigned long long loads;
  bool has_begun, found;
};

static int look_at_object(struct dl_phdr_info *object, size_t size, void *data) {
  (void)size;
  struct search *search = data;
  if (!search->has_begun && search->loads == object->dlpi_adds)
    return 1;
  *search = (struct search){object->dlpi_adds, true, strstr(object->dlpi_name, "/libcuda.so")};
  return search->found;
}

/* With CUDA in the process, any pointer may be from cudaMalloc, and only the driver can tell. */
static bool has_cuda_driver(void) {
  static _Thread_local struct search search;
  search.has_begun = false;
  if (!search.found)
    dl_iterate_phdr(look_at_object, &search);
  return search.found;
}

static struct ofr_reason find_tie(const struct offramp_region *region,
                                  const struct offramp_directive *directive, const void *record) {
  struct ofr_reason tie = ofr_asks_for_device(region, directive);
  if (tie.text || !(ofr_has_separate_device() || ofr_has_declarations() || has_cuda_driver()) ||
      !has_gpu())
    return tie;
  struct ofr_device *device =
      uses_gpu_already() ? ofr_current(region->site)->device : ofr_open_current(region->site);
  return ofr_has_data_on(device, region, directive, record);
}

static bool has_gpu_code(const struct offramp_region *region) {
  return region->drivers[OFFRAMP_TARGET_CUDA] || region->drivers[OFFRAMP_TARGET_OPENCL];
}

/* The GPU starts once it would have saved what starting it costs.  A program then takes at most
   that much longer than if the better choice had been known from the first. */
static struct ofr_placement weigh(const struct offramp_region *region,
                                  const struct ofr_estimate *estimate) {
  double saving = has_gpu_code(region) ? estimate->host_time - estimate->gpu_time : 0;
  const char *why = "a GPU and its transfers would take longer";
  if (saving > 0) {
    forgone += saving;
    if (!uses_gpu_already() && forgone < gpu_start)
      why = "the work so far would not repay starting a GPU";
    else if (!has_gpu())
      why = "there is no GPU";
    else if (ofr_refusal(region, ofr_current(region->site)->device))
      why = "the GPU cannot run it";
    else
      return (struct ofr_placement){.reason = {NULL, "it ends first on the GPU"}};
  }
  struct ofr_placement team =
      ofr_choose_team(estimate->threads, estimate->shared_time, estimate->is_guess);
  if (!team.reason.text)
    team.reason.text = why;
  return team;
}

struct ofr_placement ofr_place_region(const struct offramp_region *region,
                                      const struct offramp_directive *directive,
                                      const void *record) {
  struct ofr_placement tied = {.reason = find_tie(region, directive, record)};
  if (tied.reason.text && has_gpu())
    return tied;

  struct ofr_queue *queue = ofr_host_queue(OFR_MULTICORE, region->site);
  struct offramp_run run = {region, queue, queue->device, .maps = directive->maps,
                            .map_count = (size_t)directive->map_count};
  struct ofr_estimate estimate;
  ofr_make_estimate(&estimate, &run, record);
  tied.reason = ofr_needs_copies(&estimate);
  struct ofr_placement placement = tied.reason.text && has_gpu() ? tied : weigh(region, &estimate);
  ofr_finish_estimate(&estimate);
  return placement;
}
