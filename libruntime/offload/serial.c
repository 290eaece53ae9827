/* What the serial code of a LEO region needs on a GPU: other units' routines, and a team size.
   SPDX-License-Identifier: MIT */
#include "offload/card.h"
#include "offramp-serial-abi.h"
#include <stdlib.h>
#include <string.h>

static const struct offramp_region *routine_of(const struct offramp_unit *unit, const char *name) {
  for (int64_t i = 0; unit->offload && i < unit->offload->routine_count; i++)
    if (strcmp(unit->offload->routines[i].name, name) == 0)
      return unit->offload->routines[i].region;
  return NULL;
}

/* Returns the place in UNITS of the one that has it, or null. */
static const struct offramp_unit **find_in(const struct offramp_unit **units, const char *name,
                                           struct offramp_region *routine) {
  while (*units && !routine_of(*units, name))
    units++;
  if (!*units)
    return NULL;
  *routine = *routine_of(*units, name);
  routine->unit = (struct offramp_unit *)*units;
  return units;
}

bool ofr_find_routine(const struct offramp_unit *caller, const char *name,
                      struct offramp_region *routine) {
  const struct offramp_unit **units = ofr_linked_units(caller, NULL);
  bool is_found = find_in(units, name, routine) != NULL;
  free((void *)units);
  return is_found;
}

/* The arguments at GIVEN, and then the addresses of the variables of the unit at OWNER. */
static char *make_record(const struct offramp_run *run, const struct offramp_unit **owner,
                         const void *given, size_t bytes) {
  const struct ofr_binding *global = &run->bindings[run->first_unit_global];
  for (const struct offramp_unit **unit = run->units; unit < owner; unit++)
    global += (*unit)->global_count;
  size_t count = (size_t)(*owner)->global_count;
  char *record = memcpy(ofr_allocate(bytes + count * OFFRAMP_ROUTINE_SLOT), given, bytes);
  for (size_t i = 0; i < count; i++)
    *(char **)(record + bytes + i * OFFRAMP_ROUTINE_SLOT) = global[i].base + global[i].shift;
  return record;
}

void offramp_call_routine(struct offramp_run *run, const char *name, const void *record) {
  struct offramp_region routine;
  const struct offramp_unit **owner = find_in(run->units, name, &routine);
  if (!owner || !routine.drivers[run->device->facts.target])
    ofr_offload_error(run->region->site, NULL, "%s has no code for this device", name);
  ofr_before_queueing(run);
  struct offramp_run inner = *run;
  inner.region = &routine;
  inner.first_slot = run->slots_in_use;
  char *whole = make_record(run, owner, record, (size_t)routine.record_bytes);
  ofr_call_code(&inner, (struct ofr_code){routine.drivers[run->device->facts.target], NULL}, whole);
  run->launched = inner.launched;
  free(whole);
}

int offramp_serial_omp_get_max_threads(struct offramp_run *run) {
  return OFR_MIN(run->card->openmp.threads, OFFRAMP_MAX_TEAM);
}

int offramp_serial_omp_get_num_procs(struct offramp_run *run) {
  (void)run;
  return OFR_GPU_TEAM;
}

void offramp_serial_omp_set_num_threads(struct offramp_run *run, int64_t count) {
  run->card->openmp.threads = (int)OFR_MAX(count, 1);
}
