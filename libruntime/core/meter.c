/* How many bytes a region's kernels touch, for the profile.
   SPDX-License-Identifier: MIT */
#include "core/meter.h"
#include <math.h>
#include <setjmp.h>
#include <stdlib.h>

/* Doubles, since rough is good enough and offsets may wrap. */
struct stream {
  int64_t map, flags;
  double low, low_step, high, high_step;
};

struct ofr_meter {
  OFR_VECTOR(struct stream, 32) streams;
  double first, last, operations;
  jmp_buf give_up;
};

void ofr_meter_use(struct offramp_run *run, int64_t map, int64_t flags, int64_t low,
                   int64_t low_step, int64_t high, int64_t high_step) {
  *OFR_APPEND(run->meter->streams) =
      (struct stream){map, flags, (double)low, (double)low_step, (double)high, (double)high_step};
}

void ofr_meter_loop(struct offramp_run *run, int64_t first, int64_t end, int64_t operations) {
  run->meter->first = (double)first;
  run->meter->last = (double)end - 1;
  run->meter->operations = (double)operations;
}

/* Waiting for the device's value would change what is being measured.  But the host's may be a
   zero that was never set, and be divided by. */
void ofr_meter_read(struct offramp_run *run, void *value, const void *device, int64_t bytes) {
  offramp_peek(run, value, device, bytes);
  for (int64_t i = 0; i < bytes; i++)
    if (((const char *)value)[i])
      return;
  longjmp(run->meter->give_up, 1);
}

static bool go_together(const struct stream *a, const struct stream *b) {
  return a->map == b->map && !((a->flags ^ b->flags) & OFFRAMP_USE_WRITES);
}

/* Of MODEL and the streams after it that go with it.  They touch no more than lies between their
   ends, nor more than their iterations add up to, nor more than their data. */
static double bytes_of(struct offramp_run *run, const struct stream *model) {
  const struct ofr_meter *meter = run->meter;
  double low = INFINITY, high = -INFINITY, sum = 0, middle = (meter->first + meter->last) / 2;
  for (const struct stream *at = model; at < meter->streams.at + meter->streams.count; at++) {
    if (!go_together(at, model))
      continue;
    if (at->flags & OFFRAMP_USE_ANYWHERE) {
      low = -(high = INFINITY);
      sum += meter->operations * sizeof(double);
      continue;
    }
    low = fmin(low, at->low + fmin(at->low_step * meter->first, at->low_step * meter->last));
    high = fmax(high, at->high + fmax(at->high_step * meter->first, at->high_step * meter->last));
    sum += (meter->last - meter->first + 1) *
           (at->high - at->low + (at->high_step - at->low_step) * middle);
  }
  void *extent[2];
  offramp_extent(run, model->map, extent);
  double data = extent[0] ? (double)((char *)extent[1] - (char *)extent[0]) : INFINITY;
  return fmin(high - low, data) == INFINITY ? NAN : fmax(fmin(fmin(high - low, data), sum), 0);
}

static double total_bytes(struct offramp_run *run) {
  const struct stream *streams = run->meter->streams.at;
  double total = 0;
  for (size_t i = 0; i < run->meter->streams.count; i++) {
    size_t earlier = 0;
    while (!go_together(&streams[earlier], &streams[i]))
      earlier++;
    if (earlier == i)
      total += bytes_of(run, &streams[i]);
  }
  return total;
}

static double measure(struct offramp_run *run, const void *record) {
  if (setjmp(run->meter->give_up))
    return NAN;
  run->region->slices(run, record);
  return run->meter->last < run->meter->first ? 0 : total_bytes(run);
}

int64_t ofr_touched_bytes(struct offramp_run *run, const void *record) {
  if (!run->region->slices || ofr_is_split_wanted())
    return -1;
  struct ofr_meter meter = {.last = -1};
  OFR_START(meter.streams);
  run->meter = &meter;
  double bytes = measure(run, record);
  run->meter = NULL;
  OFR_FINISH(meter.streams);
  return bytes < 0x1p50 ? (int64_t)bytes : -1;
}
