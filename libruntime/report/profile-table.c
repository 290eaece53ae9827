/* The profile as a table for each device, with the dearest directive first.
   SPDX-License-Identifier: MIT */
#include "core/devices.h"
#include "report/message.h"
#include "report/profile.h"
#include "report/title.h"
#include <stdio.h>
#include <stdlib.h>

static int compare_costs(const void *left, const void *right) {
  const struct ofr_costs *a = *(struct ofr_costs *const *)left;
  const struct ofr_costs *b = *(struct ofr_costs *const *)right;
  if (a->device != b->device)
    return a->device->kind != b->device->kind ? (int)a->device->kind - (int)b->device->kind
                                              : a->device->number - b->device->number;
  return (ofr_device_time(a) < ofr_device_time(b)) - (ofr_device_time(a) > ofr_device_time(b));
}

/* NUMBER / UNIT with so many PLACES after a point, whatever the locale. */
static struct ofr_numeral decimal(double number, double unit, int places) {
  int64_t scale = 1;
  for (int i = 0; i < places; i++)
    scale *= 10;
  int64_t scaled = (int64_t)(number / unit * (double)scale + 0.5);
  struct ofr_numeral numeral;
  snprintf(numeral.text, sizeof numeral.text, "%.26s.%0*d", ofr_grouped(scaled / scale).text,
           places & 3, (int)(scaled % scale));
  return numeral;
}

static struct ofr_numeral milliseconds(int64_t nanoseconds) {
  return decimal((double)nanoseconds, 1e6, 3);
}

static void print_columns(const char *what, const char *count, const char *time, const char *bytes,
                          const char *rate) {
  ofr_print_line("  %-22s %10s %16s %17s %9s", what, count, time, bytes, rate);
}

/* BYTES is negative if it is not known. */
static void print_row(const char *what, int64_t count, int64_t time, int64_t bytes) {
  if (count > 0)
    print_columns(what, ofr_grouped(count).text, milliseconds(time).text,
                  bytes < 0 ? "-" : ofr_grouped(bytes).text,
                  bytes < 0 || time <= 0 ? "-" : decimal((double)bytes, (double)time, 1).text);
}

static void print_copies(const struct ofr_copy_costs *copies) {
  print_row("uploads", copies[OFR_UP].count, copies[OFR_UP].busy.total, copies[OFR_UP].bytes);
  print_row("downloads", copies[OFR_DOWN].count, copies[OFR_DOWN].busy.total,
            copies[OFR_DOWN].bytes);
}

static void print_directive(const struct ofr_costs *costs) {
  const struct offramp_site *site = costs->site;
  if (!costs->kernels.count && !costs->copies[OFR_UP].count && !costs->copies[OFR_DOWN].count)
    return;
  const char *place =
      site->line ? ofr_text("%s:%ld: in %s: ", site->file, (long)site->line, site->function) : "";
  if (costs->visits)
    ofr_print_line("%s%s, reached %s time%s, held the host for %s ms", place,
                   ofr_construct_name(site), ofr_grouped(costs->visits).text,
                   costs->visits == 1 ? "" : "s", milliseconds(costs->host_time).text);
  else
    ofr_print_line("%s%s", place, ofr_construct_name(site));
  for (size_t i = 0; i < costs->kernels.count; i++) {
    const struct ofr_kernel_costs *kernel = &costs->kernels.at[i];
    print_row(ofr_text("launches at line %ld", (long)kernel->line), kernel->groups.count,
              kernel->busy.total,
              costs->kernels.count == 1 && costs->touched_bytes > 0 ? costs->touched_bytes : -1);
  }
  print_copies(costs->copies);
}

static void print_device(struct ofr_costs *const *first, struct ofr_costs *const *end) {
  ofr_print_line("offramp: profile of %s", ofr_device_title((*first)->device));
  print_columns("", "count", "device time (ms)", "bytes", "GB/s");
  struct ofr_tally launches = {0};
  struct ofr_copy_costs copies[OFR_DIRECTIONS] = {0};
  for (struct ofr_costs *const *at = first; at < end; at++) {
    print_directive(*at);
    launches.total += ofr_kernel_time(*at);
    for (size_t i = 0; i < (*at)->kernels.count; i++)
      launches.count += (*at)->kernels.at[i].groups.count;
    for (int direction = 0; direction < OFR_DIRECTIONS; direction++) {
      copies[direction].count += (*at)->copies[direction].count;
      copies[direction].bytes += (*at)->copies[direction].bytes;
      copies[direction].busy.total += (*at)->copies[direction].busy.total;
    }
  }
  ofr_print_line("total");
  print_row("launches", launches.count, launches.total, -1);
  print_copies(copies);
}

void ofr_print_profile(const struct ofr_profile *profile) {
  enum { NOTABLE_NANOSECONDS = 1000000 };
  if (!profile->count)
    return;
  struct ofr_costs **costs = profile->costs;
  qsort((void *)costs, profile->count, sizeof(void *), compare_costs);
  for (size_t first = 0, end = 0; first < profile->count; first = end) {
    while (end < profile->count && costs[end]->device == costs[first]->device)
      end++;
    print_device(costs + first, costs + end);
  }
  if (profile->opening_time >= NOTABLE_NANOSECONDS)
    ofr_print_line("opening devices took %s ms", milliseconds(profile->opening_time).text);
}
