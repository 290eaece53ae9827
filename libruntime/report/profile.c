/* OFFRAMP_TIME: adding up what each directive costs.
   SPDX-License-Identifier: MIT */
#include "report/profile.h"
#include "core/meter.h"
#include "report/lasting.h"
#include "report/settings.h"
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct ofr_profile profile;
static bool prints_table, prints_pgi_layout;

static void count(struct ofr_tally *tally, int64_t value) {
  tally->least = tally->count ? OFR_MIN(tally->least, value) : value;
  tally->most = OFR_MAX(tally->most, value);
  tally->total += value;
  tally->count++;
}

/* Slices and async work overlap, on queues that report in no set order. */
static void count_busy(struct ofr_busy *busy, const struct ofr_event *work) {
  int64_t start = work->start, end = work->end;
  int kept = 0;
  for (int i = 0; i < busy->count; i++) {
    if (busy->recent[i].end < work->start || busy->recent[i].start > work->end) {
      busy->recent[kept++] = busy->recent[i];
      continue;
    }
    busy->total -= busy->recent[i].end - busy->recent[i].start;
    start = OFR_MIN(start, busy->recent[i].start);
    end = OFR_MAX(end, busy->recent[i].end);
  }
  if (kept == OFR_COUNT(busy->recent))
    memmove(busy->recent, busy->recent + 1, (size_t)--kept * sizeof *busy->recent);
  busy->recent[kept].start = start;
  busy->recent[kept].end = end;
  busy->count = kept + 1;
  busy->total += end - start;
}

enum { KEY_BYTES = offsetof(struct ofr_costs, visits) };

static int compare_keys(const void *a, const void *b) {
  return memcmp(a, b, KEY_BYTES);
}

static struct ofr_costs *costs_of(const struct ofr_event *event) {
  static void *known;
  const void *key[] = {ofr_lasting_site(event->site), event->device};
  struct ofr_costs *costs =
      ofr_find_or_add(&known, compare_keys, (const void *)key, KEY_BYTES, sizeof *costs);
  if (!costs->kernels.at) {
    OFR_START(costs->kernels);
    OFR_START(costs->variables);
    profile.costs = ofr_resize((void *)profile.costs, profile.count + 1, sizeof(void *));
    profile.costs[profile.count++] = costs;
  }
  return costs;
}

static struct ofr_kernel_costs *kernel_at(struct ofr_costs *costs, int64_t line) {
  for (size_t i = 0; i < costs->kernels.count; i++)
    if (costs->kernels.at[i].line == line)
      return &costs->kernels.at[i];
  struct ofr_kernel_costs *kernel = OFR_APPEND(costs->kernels);
  *kernel = (struct ofr_kernel_costs){.line = line};
  return kernel;
}

static struct ofr_copy_costs *copies_of(struct ofr_costs *costs, enum ofr_event_kind kind) {
  return &costs->copies[kind == OFR_EVENT_UPLOAD ? OFR_UP : OFR_DOWN];
}

static void count_work(struct ofr_costs *costs, const struct ofr_event *event) {
  if (event->work != OFR_EVENT_LAUNCH) {
    count(&copies_of(costs, event->work)->time, event->end - event->start);
    count_busy(&copies_of(costs, event->work)->busy, event);
    return;
  }
  struct ofr_kernel_costs *kernel = kernel_at(costs, event->line);
  count(&kernel->time, event->end - event->start);
  count_busy(&kernel->busy, event);
  count(&kernel->elapsed, event->end - OFR_MIN(event->issued, event->start));
}

static void count_directive(struct ofr_costs *costs, const struct ofr_event *event) {
  if (event->is_implicit)
    return;
  if (event->has_ended)
    costs->host_time += event->end - event->start;
  else if (event->kind == OFR_EVENT_EXIT && event->site->construct == OFFRAMP_CONSTRUCT_DATA)
    costs->exits++;
  else
    costs->visits++;
}

static void count_event(struct ofr_costs *costs, const struct ofr_event *event) {
  switch (event->kind) {
  case OFR_EVENT_RUN:
    if (!event->has_ended && costs->touched_bytes >= 0) {
      int64_t bytes = ofr_touched_bytes(event->run, event->record);
      costs->touched_bytes = bytes < 0 ? bytes : costs->touched_bytes + bytes;
    }
    return;
  case OFR_EVENT_LAUNCH:
    if (event->has_ended && event->groups > 0) {
      count(&kernel_at(costs, event->line)->groups, event->groups);
      count(&kernel_at(costs, event->line)->lanes, event->lanes);
    }
    return;
  case OFR_EVENT_UPLOAD:
  case OFR_EVENT_DOWNLOAD:
    if (!event->has_ended) {
      copies_of(costs, event->kind)->count++;
      copies_of(costs, event->kind)->bytes += (int64_t)event->bytes;
      ofr_note_transfer(costs, event);
    }
    return;
  case OFR_EVENT_CREATE:
    return ofr_note_new_copy(costs, event);
  case OFR_EVENT_WORKED:
    return count_work(costs, event);
  default:
    return count_directive(costs, event);
  }
}

int64_t ofr_kernel_time(const struct ofr_costs *costs) {
  int64_t time = 0;
  for (size_t i = 0; i < costs->kernels.count; i++)
    time += costs->kernels.at[i].busy.total;
  return time;
}

int64_t ofr_device_time(const struct ofr_costs *costs) {
  return ofr_kernel_time(costs) + costs->copies[OFR_UP].busy.total +
         costs->copies[OFR_DOWN].busy.total;
}

static void print(void) {
  if (prints_pgi_layout)
    ofr_print_pgi_profile(&profile);
  if (prints_table) {
    ofr_print_profile(&profile);
    ofr_print_advice(&profile);
  }
}

/* The child of a fork would repeat its parent's figures. */
static void hear(struct ofr_event *event) {
  if (ofr_are_reports_inherited())
    return;
  pthread_mutex_lock(&lock);
  if (event->kind == OFR_EVENT_FINISH)
    print();
  else if (event->kind == OFR_EVENT_OPEN)
    profile.opening_time += event->end - event->start;
  else
    count_event(costs_of(event), event);
  pthread_mutex_unlock(&lock);
}

static unsigned wants(void) {
  prints_table = ofr_own_setting("TIME");
  prints_pgi_layout = ofr_vendor_setting("TIME");
  if (!prints_table && !prints_pgi_layout)
    return 0;
  return OFR_DIRECTIVE_BITS | OFR_TRANSFER_BITS | OFR_BIT(LAUNCH) | OFR_BIT(WORKED) |
         OFR_BIT(FINISH) | (prints_table ? OFR_BIT(OPEN) | OFR_BIT(RUN) | OFR_BIT(CREATE) : 0);
}

const struct ofr_listener ofr_profile_listener = {wants, hear};
