/* The compiled units of the program, and what the devices have loaded of them.
   SPDX-License-Identifier: MIT */
#include "core/unit.h"
#include "core/declare.h"
#include "offload/card.h"
#include <link.h>
#include <stdlib.h>
#include <string.h>

struct unit_list {
  const struct offramp_unit **at; /* ends with null */
  size_t count;
};

struct unit_state {
  void *loaded[OFR_KINDS][OFR_DEVICES_OF_A_KIND];
  atomic_bool is_constructed[OFR_DEVICES_OF_A_KIND];
  /* The answer of ofr_linked_units, as of that many changes to the registry. */
  struct unit_list linked;
  const char *missing;
  uint64_t linked_at;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct unit_list registry;
static uint64_t changes;

static void append(struct unit_list *list, const struct offramp_unit *unit) {
  list->at = ofr_resize((void *)list->at, list->count + 2, sizeof(void *));
  list->at[list->count++] = unit;
  list->at[list->count] = NULL;
}

static size_t position(const struct unit_list *list, const struct offramp_unit *unit) {
  size_t at = 0;
  while (at < list->count && list->at[at] != unit)
    at++;
  return at;
}

static const struct offramp_unit **copy_of(const struct unit_list *list) {
  size_t bytes = (list->count + 1) * sizeof(void *);
  return list->count ? ofr_duplicate((void *)list->at, bytes) : ofr_allocate(bytes);
}

/* A constructor may run a region before that of the region's unit has registered it.  Only the
   first two fields lie in the same place in every version. */
static struct unit_state *state_of(struct offramp_unit *unit) {
  if (unit->version != OFFRAMP_ABI_VERSION)
    ofr_fatal(NULL,
              "%s was compiled for version %ld of libofframp's interface, not %d: recompile it",
              unit->file, (long)unit->version, OFFRAMP_ABI_VERSION);
  struct unit_state *state = __atomic_load_n(&unit->state, __ATOMIC_ACQUIRE);
  if (state)
    return state;
  pthread_mutex_lock(&lock);
  if (!unit->state) {
    __atomic_store_n(&unit->state, ofr_allocate(sizeof *state), __ATOMIC_RELEASE);
    append(&registry, unit);
    if (unit->offload)
      ofr_register_offload_unit(unit->offload);
    changes++;
  }
  pthread_mutex_unlock(&lock);
  return unit->state;
}

void offramp_register_unit(struct offramp_unit *unit) {
  state_of(unit);
}

void **ofr_loaded_word(struct offramp_unit *unit, const struct ofr_device *device) {
  return &state_of(unit)->loaded[device->kind][device->number];
}

bool ofr_claim_construction(const struct offramp_unit *unit, int number) {
  return !atomic_exchange(&state_of((struct offramp_unit *)unit)->is_constructed[number], true);
}

const struct offramp_unit **ofr_registered_units(void) {
  pthread_mutex_lock(&lock);
  const struct offramp_unit **units = copy_of(&registry);
  pthread_mutex_unlock(&lock);
  return units;
}

/* ---- Linking ---- */

static const struct offramp_unit *exporter_of(const char *name, const struct unit_list *list) {
  for (const struct offramp_unit **unit = list->at; *unit; unit++)
    for (size_t i = 0; (*unit)->exports && (*unit)->exports[i]; i++)
      if (strcmp((*unit)->exports[i], name) == 0)
        return *unit;
  return NULL;
}

/* The caller holds the lock. */
static void link_unit(const struct offramp_unit *unit, struct unit_state *state) {
  if (state->linked_at == changes)
    return;
  struct unit_list *linked = &state->linked;
  linked->count = 0;
  state->missing = NULL;
  append(linked, unit);
  for (size_t i = 0; i < linked->count; i++)
    for (const char *const *import = linked->at[i]->imports; import && *import; import++) {
      if (exporter_of(*import, linked))
        continue;
      const struct offramp_unit *exporter = exporter_of(*import, &registry);
      if (exporter)
        append(linked, exporter);
      else
        state->missing = *import;
    }
  state->linked_at = changes;
}

const struct offramp_unit **ofr_linked_units(const struct offramp_unit *unit,
                                             const char **missing) {
  struct unit_state *state = state_of((struct offramp_unit *)unit);
  pthread_mutex_lock(&lock);
  link_unit(unit, state);
  const struct offramp_unit **units = copy_of(&state->linked);
  if (missing)
    *missing = state->missing;
  pthread_mutex_unlock(&lock);
  return units;
}

/* ---- Unloading ---- */

static void unload(const struct offramp_unit *unit, struct ofr_device *device) {
  void **loaded = ofr_loaded_word((struct offramp_unit *)unit, device);
  if (*loaded)
    device->backend->unload(device->handle, *loaded);
  *loaded = NULL;
}

void ofr_unload_units(struct ofr_device *device) {
  const struct offramp_unit **units = ofr_registered_units();
  for (size_t i = 0; units[i]; i++)
    unload(units[i], device);
  free((void *)units);
}

/* Widens the range at DATA to the whole of the loaded object that holds it. */
static int find_library(struct dl_phdr_info *object, size_t size, void *data) {
  (void)size;
  struct ofr_range *range = data;
  uintptr_t start = UINTPTR_MAX, end = 0, address = (uintptr_t)range->start;
  for (const ElfW(Phdr) *segment = object->dlpi_phdr;
       segment < object->dlpi_phdr + object->dlpi_phnum; segment++)
    if (segment->p_type == PT_LOAD) {
      start = OFR_MIN(start, object->dlpi_addr + segment->p_vaddr);
      end = OFR_MAX(end, object->dlpi_addr + segment->p_vaddr + segment->p_memsz);
    }
  if (address < start || address >= end)
    return 0;
  *range = ofr_range_of(range->start - (address - start), end - start);
  return 1;
}

/* At exit the unit stays, since a later destructor may still run its regions. */
void offramp_unregister_unit(struct offramp_unit *unit) {
  struct unit_state *state = unit->state;
  if (!state || ofr_exiting())
    return;
  for (struct ofr_device *device = NULL; (device = ofr_next_device(device));) {
    ofr_wait_for_device(device, NULL);
    unload(unit, device);
  }
  struct ofr_range library = ofr_range_of(unit, 0);
  dl_iterate_phdr(find_library, &library);
  ofr_forget_static_data(library);
  if (unit->offload)
    ofr_forget_statics(library);

  pthread_mutex_lock(&lock);
  size_t at = position(&registry, unit);
  memmove((void *)&registry.at[at], (void *)&registry.at[at + 1],
          (registry.count-- - at) * sizeof(void *));
  changes++;
  unit->state = NULL;
  pthread_mutex_unlock(&lock);
  free((void *)state->linked.at);
  free(state);
}
