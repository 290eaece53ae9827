/* Overlapping a region's uploads, kernels and downloads on one device.
   SPDX-License-Identifier: MIT

   Each host thread takes one slice after another through its own queue.  So while some threads
   copy to or from pinned memory, the bus and the device work for the others. */
#include "core/slicing.h"
#include "device/pinned.h"
#include "device/ranks.h"
#include <omp.h>
#include <stdlib.h>

enum {
  LEAST_BYTES = 16 << 20,
  MOST_SLICES = 1024,
  /* With fewer threads their own copying is the limit, and overlap gains nothing.  Data that is too
     large for the host's cache takes twice as many to keep the bus full. */
  THREADS_FOR_BUS = 8,
  CACHED_BYTES = 96 << 20,
  /* Uploads alone run best in one queue. */
  MOST_UPLOADS_PER_DOWNLOAD = 3,
  /* A slice's kernel should fill its share of the device. */
  LEAST_WIDTH = 32 << 10,
  /* With more operations for each byte moved, the kernel is worth hiding too, but needs long slices
     to keep its reuse of data. */
  LIGHT_OPERATIONS = 32,
  LEAST_HEAVY_TRIPS = 1024,
  /* Halos are uploaded once for each slice that reads them, up to this fraction of the data. */
  HALO_FRACTION = 4,
};

/* OpenCL is left out: many queues on one buffer made its regions slower. */
bool ofr_may_pipeline(const struct ofr_plan *plan) {
  const struct ofr_queue *queue = plan->mover.queue;
  size_t bytes = 0;
  for (size_t i = 0; i < plan->pieces.count; i++) {
    const struct ofr_piece *piece = &plan->pieces.at[i];
    bytes += piece->flags & OFFRAMP_MAP_TO ? ofr_bytes(piece->host) : 0;
    bytes += piece->flags & OFFRAMP_MAP_FROM ? ofr_bytes(piece->host) : 0;
  }
  return bytes >= LEAST_BYTES && !ofr_is_async(queue) &&
         (queue->device->kind == OFR_CUDA || ofr_runs_host_code(queue->device)) && !ofr_forked() &&
         !omp_in_parallel();
}

/* ---- What moves slice by slice ---- */

/* Zero if the datum must move whole: an upload could undo another slice's write, or most of it
   would move many times. */
static int64_t streamed_bytes(const struct ofr_slicing *slicing, const struct ofr_datum *datum) {
  if (!ofr_is_postponed(datum))
    return 0;
  struct ofr_reach reach;
  ofr_find_reach(&reach, slicing, datum, OFR_EVERY_SLICE, 0);
  OFR_FINISH(reach.ranges);
  size_t allowed = datum->written ? 0 : reach.bytes / HALO_FRACTION;
  return reach.repeated_bytes <= allowed ? (int64_t)reach.bytes : 0;
}

static bool is_named(const struct ofr_slicing *slicing, const struct ofr_datum *datum,
                     int64_t direction) {
  for (size_t i = datum->group.first; i < datum->group.last; i++)
    if (slicing->plan->order.at[i]->flags & direction)
      return true;
  return false;
}

struct traffic {
  int64_t up, down, largest;
  bool is_heavy;
};

static struct traffic measure(const struct ofr_slicing *slicing) {
  struct traffic traffic = {0};
  for (size_t i = 0; i < slicing->data.count; i++) {
    const struct ofr_datum *datum = &slicing->data.at[i];
    int64_t bytes = streamed_bytes(slicing, datum);
    traffic.up += is_named(slicing, datum, OFFRAMP_MAP_TO) ? bytes : 0;
    traffic.down += datum->written && is_named(slicing, datum, OFFRAMP_MAP_FROM) ? bytes : 0;
    traffic.largest = OFR_MAX(traffic.largest, bytes);
  }
  traffic.is_heavy = slicing->operations / LIGHT_OPERATIONS > traffic.up + traffic.down;
  return traffic;
}

/* ---- Choosing the cut ---- */

/* On the emulator a slice's kernel runs on the thread that took it. */
static int thread_count(const struct ofr_device *device, struct traffic traffic) {
  if (ofr_runs_host_code(device))
    return (int)device->facts.units;
  bool is_cached = traffic.up + traffic.down <= CACHED_BYTES;
  return OFR_MIN(ofr_host_threads(), is_cached ? THREADS_FOR_BUS : 2 * THREADS_FOR_BUS);
}

/* As many for each thread, and each with a pinned chunk's worth of the largest array. */
static int slice_count(const struct ofr_slicing *slicing, struct traffic traffic, int threads) {
  int64_t chunks = (traffic.largest + OFR_CHUNK_BYTES - 1) / OFR_CHUNK_BYTES;
  int64_t most = OFR_MIN(slicing->width / LEAST_WIDTH,
                         slicing->trips / (traffic.is_heavy ? LEAST_HEAVY_TRIPS : 1));
  int64_t count = OFR_MIN(OFR_ROUND_UP(chunks, threads), OFR_MIN(most, MOST_SLICES));
  return (int)(count - count % threads);
}

static bool pays(const struct ofr_device *device, struct traffic traffic, int threads) {
  bool fills_bus = ofr_runs_host_code(device) || threads >= THREADS_FOR_BUS;
  return traffic.up + traffic.down >= LEAST_BYTES && threads > 1 &&
         (traffic.is_heavy ||
          (fills_bus && traffic.up <= MOST_UPLOADS_PER_DOWNLOAD * traffic.down));
}

/* Returns the threads to use, or 0.  Two slices show which data can stream at all. */
static int choose_cut(struct ofr_slicing *slicing) {
  const struct ofr_device *device = slicing->queue->device;
  slicing->count = 2;
  struct traffic traffic = measure(slicing);
  int threads = thread_count(device, traffic);
  slicing->count = slice_count(slicing, traffic, threads);
  return slicing->count > 1 && pays(device, measure(slicing), threads) ? threads : 0;
}

bool ofr_run_pipelined(struct ofr_slicing *slicing) {
  int threads = !slicing->rounds && ofr_may_pipeline(slicing->plan) ? choose_cut(slicing) : 0;
  if (!threads)
    return false;
  for (size_t i = 0; i < slicing->data.count; i++)
    if (!streamed_bytes(slicing, &slicing->data.at[i]))
      ofr_upload_whole(slicing, &slicing->data.at[i]);
  ofr_start_slices(slicing);
#pragma omp parallel for schedule(dynamic) num_threads(threads)
  for (int number = 0; number < slicing->count; number++) {
    struct ofr_slice slice = {number, .queue = ofr_own_queue(slicing->queue->device)};
    ofr_start_slice(slicing, &slice);
    ofr_end_slice(slicing, &slice);
  }
  ofr_end_slices(slicing);
  return true;
}
