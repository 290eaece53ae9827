/* The advice that follows the profile, where the remedy is plain.
   SPDX-License-Identifier: MIT */
#include "core/devices.h"
#include "report/message.h"
#include "report/profile.h"
#include "report/title.h"
#include <stdlib.h>
#include <string.h>

/* ---- Data that goes up again and again ---- */

enum {
  SCALAR_BYTES = 32, /* results this small have to come back, and cost next to nothing */
  REPEATS_IN_A_LOOP = 2,
  REPEATS_BY_CALLS = 9,
  SAMPLED_BYTES = 256,
};

static struct ofr_variable_costs *find_variable(const struct ofr_costs *costs, const char *name) {
  for (size_t i = 0; i < costs->variables.count; i++)
    if (ofr_same_variable(costs->variables.at[i].name, name))
      return &costs->variables.at[i];
  return NULL;
}

/* Rows and slices make many copies and transfers of one variable, so it is visits that count. */
void ofr_note_new_copy(struct ofr_costs *costs, const struct ofr_event *creation) {
  if (!creation->host || !costs->site->line)
    return;
  struct ofr_variable_costs *variable = find_variable(costs, creation->variable);
  if (!variable) {
    variable = OFR_APPEND(costs->variables);
    *variable = (struct ofr_variable_costs){.name = ofr_copy_text(creation->variable)};
    variable->name[strcspn(variable->name, "[")] = '\0';
  }
  if (variable->visit == costs->visits)
    return;
  bool is_repeat = false;
  for (int i = 0; i < OFR_REMEMBERED_COPIES; i++)
    is_repeat |= variable->recent[i] == creation->host;
  variable->repeats += is_repeat;
  variable->recent[variable->copies++ % OFR_REMEMBERED_COPIES] = creation->host;
  variable->visit = costs->visits;
  variable->wants_sample = true;
}

/* A few bytes from all over it, which is cheap enough to leave the times alone. */
static uint64_t sample_of(const char *host, size_t bytes) {
  uint64_t sample = 0;
  for (size_t at = 0; at < bytes; at += (bytes / SAMPLED_BYTES) | 1)
    sample = sample * 131 + (unsigned char)host[at];
  return sample;
}

void ofr_note_transfer(struct ofr_costs *costs, const struct ofr_event *transfer) {
  struct ofr_variable_costs *variable = find_variable(costs, transfer->variable);
  if (!variable)
    return;
  bool is_upload = transfer->kind == OFR_EVENT_UPLOAD;
  variable->bytes[is_upload ? OFR_UP : OFR_DOWN] += (int64_t)transfer->bytes;
  if (!is_upload || !variable->wants_sample)
    return;
  uint64_t sample = sample_of(transfer->host, transfer->bytes);
  variable->changes += variable->copies > 1 && sample != variable->sample;
  variable->sample = sample;
  variable->wants_sample = false;
}

static bool is_written_by_a_region(const struct ofr_profile *profile, const char *host) {
  for (size_t i = 0; i < profile->count; i++)
    for (size_t k = 0; k < profile->costs[i]->variables.count; k++) {
      const struct ofr_variable_costs *other = &profile->costs[i]->variables.at[k];
      for (int r = 0; other->bytes[OFR_DOWN] && r < OFR_REMEMBERED_COPIES; r++)
        if (other->recent[r] == host)
          return true;
    }
  return false;
}

/* Input that the host makes anew each time has to go up each time. */
static bool moves_needlessly(const struct ofr_profile *profile, const struct offramp_site *site,
                             const struct ofr_variable_costs *variable) {
  return variable->repeats >= (site->loop_line ? REPEATS_IN_A_LOOP : REPEATS_BY_CALLS) &&
         variable->bytes[OFR_UP] > SCALAR_BYTES * variable->copies &&
         (2 * variable->changes < variable->repeats ||
          is_written_by_a_region(profile, variable->recent[0]));
}

static void advise_data_region(const struct offramp_site *site,
                               const struct ofr_variable_costs *variable) {
  const char *around = site->loop_line ? ofr_text("line %ld", (long)site->loop_line)
                                       : ofr_text("the calls of %s", site->function);
  ofr_say("advice", site, "%s was uploaded %s times: %s %s", variable->name,
          ofr_grouped(variable->copies).text,
          ofr_is_offload(site) ? "keep it on the card, with alloc_if, free_if and nocopy, across"
                               : "put a data region around",
          around);
}

/* ---- Kernels that leave a GPU idle ---- */

enum { NOTABLE_NANOSECONDS = 1000000, NOTABLE_FRACTION = 10 };

static void advise_parallel_loop(const struct ofr_costs *costs,
                                 const struct ofr_kernel_costs *kernel, int64_t all_time) {
  if (costs->site->construct == OFFRAMP_CONSTRUCT_SERIAL || costs->device->facts.max_lanes == 1 ||
      kernel->groups.most * kernel->lanes.most > 1 ||
      kernel->busy.total < OFR_MAX(NOTABLE_NANOSECONDS, all_time / NOTABLE_FRACTION))
    return;
  ofr_say("advice", costs->site,
          "the kernel at line %ld ran on one thread, for %ld%% of the device's time: compile with "
          "-Minfo to learn why",
          (long)kernel->line, (long)(100 * kernel->busy.total / all_time));
}

static int compare_places(const void *left, const void *right) {
  const struct offramp_site *a = (*(struct ofr_costs *const *)left)->site;
  const struct offramp_site *b = (*(struct ofr_costs *const *)right)->site;
  return strcmp(a->file, b->file) ?: (int)(a->line - b->line);
}

/* In the order of the source, which is the same on every run. */
void ofr_print_advice(const struct ofr_profile *profile) {
  if (!profile->count)
    return;
  qsort((void *)profile->costs, profile->count, sizeof(void *), compare_places);
  int64_t all_time = 0;
  for (size_t i = 0; i < profile->count; i++)
    all_time += ofr_device_time(profile->costs[i]);
  for (size_t i = 0; i < profile->count; i++) {
    const struct ofr_costs *costs = profile->costs[i];
    for (size_t k = 0; k < costs->variables.count; k++)
      if (moves_needlessly(profile, costs->site, &costs->variables.at[k]))
        advise_data_region(costs->site, &costs->variables.at[k]);
    for (size_t k = 0; k < costs->kernels.count; k++)
      advise_parallel_loop(costs, &costs->kernels.at[k], all_time);
  }
}
