/* The profile in the layout of PGI_ACC_TIME, which scripts parse.
   SPDX-License-Identifier: MIT */
#include "core/devices.h"
#include "report/message.h"
#include "report/profile.h"
#include "report/title.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Zero if they are under one heading. */
static int compare_headings(const struct ofr_costs *a, const struct ofr_costs *b) {
  return strcmp(a->site->file, b->site->file)
             ?: strcmp(a->site->function, b->site->function)
             ?: (int)a->device->kind - (int)b->device->kind
             ?: a->device->number - b->device->number;
}

static int compare_costs(const void *left, const void *right) {
  const struct ofr_costs *a = *(struct ofr_costs *const *)left;
  const struct ofr_costs *b = *(struct ofr_costs *const *)right;
  return compare_headings(a, b) ?: (int)(a->site->line - b->site->line);
}

static struct ofr_numeral microseconds(int64_t nanoseconds) {
  return ofr_grouped((nanoseconds + 500) / 1000);
}

static void print_times(const char *kind, struct ofr_tally times) {
  ofr_print_line("%19s time(us): total=%s max=%s min=%s avg=%s", kind,
                 microseconds(times.total).text, microseconds(times.most).text,
                 microseconds(times.least).text,
                 microseconds(times.total / OFR_MAX(times.count, 1)).text);
}

static void print_count(int indent, int64_t line, const char *what, int64_t count) {
  ofr_print_line("%*s%ld: %s %ld time%s", indent, "", (long)line, what, (long)count,
                 count == 1 ? "" : "s");
}

/* "128", or "8-128" if it varies. */
static struct ofr_numeral range_of(struct ofr_tally sizes) {
  struct ofr_numeral range;
  snprintf(range.text, sizeof range.text, sizes.least == sizes.most ? "%u" : "%u-%u",
           (unsigned)sizes.least, (unsigned)sizes.most);
  return range;
}

static void print_kernel(const struct ofr_kernel_costs *kernel) {
  print_count(8, kernel->line, "kernel launched", kernel->groups.count);
  ofr_print_line("            grid: [%s]  block: [%s]", range_of(kernel->groups).text,
                 range_of(kernel->lanes).text);
  print_times("device", kernel->time);
  print_times("elapsed", kernel->elapsed);
}

static void print_copies(int64_t line, const char *clause, const struct ofr_copy_costs *copies) {
  if (!copies->count)
    return;
  ofr_print_line("        %ld: data %s transfers: %ld", (long)line, clause, (long)copies->count);
  print_times("device", copies->time);
}

/* A data region is reached as it starts, and again as it ends. */
static void print_directive(const struct ofr_costs *costs) {
  const struct offramp_site *site = costs->site;
  bool computes = costs->kernels.count > 0;
  if (computes)
    print_count(4, site->line, "compute region reached", costs->visits);
  for (size_t i = 0; i < costs->kernels.count; i++)
    print_kernel(&costs->kernels.at[i]);
  if (costs->device->backend->shares_memory)
    return;
  print_count(4, site->line,
              site->construct == OFFRAMP_CONSTRUCT_UPDATE ? "update directive reached"
                                                          : "data region reached",
              costs->visits + (computes ? costs->visits : costs->exits));
  print_copies(site->line, "copyin", &costs->copies[OFR_UP]);
  print_copies(site->last_line, "copyout", &costs->copies[OFR_DOWN]);
}

static int64_t summed_time(const struct ofr_costs *costs) {
  int64_t time = costs->copies[OFR_UP].time.total + costs->copies[OFR_DOWN].time.total;
  for (size_t i = 0; i < costs->kernels.count; i++)
    time += costs->kernels.at[i].time.total;
  return time;
}

static void print_function(struct ofr_costs *const *first, struct ofr_costs *const *end) {
  const struct ofr_device *device = (*first)->device;
  int64_t time = 0;
  for (struct ofr_costs *const *at = first; at < end; at++)
    time += summed_time(*at);
  ofr_print_line("%s", (*first)->site->file);
  ofr_print_line("  %s  %s  devicenum=%d", (*first)->site->function,
                 device->kind == OFR_CUDA ? "NVIDIA" : device->backend->label, device->number);
  ofr_print_line("    time(us): %s", microseconds(time).text);
  for (struct ofr_costs *const *at = first; at < end; at++)
    print_directive(*at);
}

void ofr_print_pgi_profile(const struct ofr_profile *profile) {
  if (!profile->count)
    return;
  struct ofr_costs **costs = profile->costs;
  qsort((void *)costs, profile->count, sizeof(void *), compare_costs);
  ofr_print_line("%s", "");
  ofr_print_line("Accelerator Kernel Timing data");
  for (size_t first = 0, end = 0; first < profile->count; first = end) {
    while (end < profile->count && compare_headings(costs[end], costs[first]) == 0)
      end++;
    print_function(costs + first, costs + end);
  }
}
