/* What a region's generated driver calls.  It holds its queue for as long as it runs.
   SPDX-License-Identifier: MIT */
#include "core/run.h"
#include <stdlib.h>
#include <string.h>

static enum offramp_simd host_simd(void) {
#ifdef __x86_64__
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
    return OFFRAMP_SIMD_BASE;
  return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                 __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq")
             ? OFFRAMP_SIMD_AVX512
             : OFFRAMP_SIMD_AVX2;
#else
  return OFFRAMP_SIMD_BASE;
#endif
}

int64_t offramp_fact(struct offramp_run *run, int64_t fact) {
  const struct ofr_facts *facts = &run->queue->device->facts;
  switch ((enum offramp_fact)fact) {
  case OFFRAMP_FACT_UNITS:
    return facts->units;
  case OFFRAMP_FACT_MAX_LANES:
    return facts->max_lanes;
  case OFFRAMP_FACT_SCRATCHPAD:
    return facts->scratchpad;
  case OFFRAMP_FACT_SIMD:
    return host_simd();
  }
  ofr_fatal(run->region->site, "this region was compiled for a newer libofframp");
}

/* ---- Memory that a queue keeps for its drivers ---- */

static void *reserve(struct offramp_run *run, struct ofr_block **block, size_t bytes) {
  if (*block && (*block)->bytes >= bytes)
    return (*block)->address;
  if (*block)
    ofr_retire_block(run->queue, *block, run->region->site);
  *block = NULL;
  *block = ofr_take_block(run->queue, bytes, "the region's private data", run->region->site);
  return (*block)->address;
}

void *offramp_scratch(struct offramp_run *run, int64_t slot, int64_t bytes) {
  struct ofr_queue *queue = run->queue;
  ofr_close_views(run);
  slot += run->first_slot;
  run->slots_in_use = OFR_MAX(run->slots_in_use, slot + 1);
  if ((size_t)slot >= queue->scratch_slots) {
    queue->scratch = ofr_resize((void *)queue->scratch, (size_t)slot + 1, sizeof(void *));
    while (queue->scratch_slots <= (size_t)slot)
      queue->scratch[queue->scratch_slots++] = NULL;
  }
  return reserve(run, &queue->scratch[slot], (size_t)OFR_MAX(bytes, 0));
}

void *offramp_ticket(struct offramp_run *run) {
  struct ofr_queue *queue = run->queue;
  if (!queue->ticket)
    ofr_fill(queue, reserve(run, &queue->ticket, sizeof(uint32_t)), 0, sizeof(uint32_t),
             run->region->site);
  return queue->ticket->address;
}

/* Uploads WORDS, unless the queue's last context was the same. */
static void *install_context(struct offramp_run *run, const uint64_t *words, size_t count) {
  struct ofr_queue *queue = run->queue;
  size_t bytes = count * sizeof *words;
  if (queue->context && queue->context_count == count &&
      memcmp(queue->context_words, words, bytes) == 0)
    return queue->context->address;
  free(queue->context_words);
  queue->context_words = ofr_duplicate(words, bytes);
  queue->context_count = count;
  void *address = reserve(run, &queue->context, bytes);
  ofr_upload(queue, address, words, bytes, true, NULL, run->region->site);
  return address;
}

void *offramp_context(struct offramp_run *run) {
  size_t unit_count = 0;
  while (run->units && run->units[unit_count])
    unit_count++;
  OFR_VECTOR(uint64_t, 64) words;
  OFR_START(words);
  uint64_t table = 2 * (unit_count + 1);
  for (size_t i = 0; i <= unit_count; i++) {
    *OFR_APPEND(words) = i < unit_count ? run->units[i]->key : 0;
    *OFR_APPEND(words) = table * sizeof(uint64_t);
    table += i < unit_count ? (uint64_t)run->units[i]->global_count : 0;
  }
  for (size_t i = run->first_unit_global; unit_count > 0 && i < run->map_count; i++)
    *OFR_APPEND(words) = (uintptr_t)(run->bindings[i].base + run->bindings[i].shift);
  void *context = install_context(run, words.at, words.count);
  OFR_FINISH(words);
  return context;
}

/* ---- The region's data ---- */

void offramp_read(struct offramp_run *run, void *value, const void *device, int64_t bytes) {
  ofr_close_views(run);
  if (ofr_runs_host_code(run->queue->device))
    memcpy(value, device, (size_t)bytes);
  else
    ofr_fetch(run->queue, value, device, (size_t)bytes, run->region->site);
}

static struct ofr_binding binding_of(const struct offramp_run *run, size_t map) {
  if (run->bindings)
    return run->bindings[map];
  const struct offramp_map *given =
      map < run->map_count ? &run->maps[map] : &run->region->globals[map - run->map_count];
  return (struct ofr_binding){given->base, ofr_section(given), 0};
}

static struct ofr_range device_range(struct ofr_binding binding) {
  if (ofr_bytes(binding.host) == 0)
    return (struct ofr_range){NULL, NULL};
  return ofr_shifted(binding.host, binding.shift);
}

void offramp_extent(struct offramp_run *run, int64_t map, void *range[2]) {
  struct ofr_range extent = device_range(binding_of(run, (size_t)map));
  range[0] = extent.start;
  range[1] = extent.end;
}

void offramp_peek(struct offramp_run *run, void *value, const void *device, int64_t bytes) {
  bool addressable = ofr_runs_host_code(run->queue->device);
  for (size_t map = 0; map < run->map_count; map++) {
    struct ofr_binding binding = binding_of(run, map);
    if (!ofr_covers(device_range(binding), ofr_range_of(device, (size_t)bytes)))
      continue;
    struct ofr_range host = ofr_range_of((const char *)device - binding.shift, (size_t)bytes);
    if (addressable)
      memcpy(value, device, (size_t)bytes);
    else if (run->deferred)
      ofr_read_carefully(value, host.start, (size_t)bytes);
    else
      ofr_read_host_copy(value, host, binding.host);
    return;
  }
  if (addressable)
    ofr_read_carefully(value, device, (size_t)bytes);
  else
    memset(value, 0, (size_t)bytes);
}
