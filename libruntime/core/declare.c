/* Static data that is present on every device.
   SPDX-License-Identifier: MIT */
#include "core/declare.h"
#include "core/choice.h"
#include "core/plan.h"
#include "report/message.h"
#include <stdlib.h>

struct declaration {
  const struct offramp_site *site;
  struct offramp_map *maps;
  int64_t map_count; /* zero once its library is unloaded */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct declaration *declarations;
static atomic_size_t declaration_count;

bool ofr_has_declarations(void) {
  return declaration_count > 0;
}

void offramp_declare(struct offramp_directive *directive) {
  struct offramp_map *maps =
      ofr_duplicate(directive->maps, (size_t)directive->map_count * sizeof *maps);
  for (struct offramp_map *map = maps; map < maps + directive->map_count; map++) {
    /* Even with `create`, static data starts from its initialiser. */
    map->flags |= OFFRAMP_MAP_TO;
    map->dimensions =
        map->rank ? ofr_duplicate(map->dimensions, (size_t)map->rank * sizeof *map->dimensions)
                  : NULL;
  }
  pthread_mutex_lock(&lock);
  declarations = ofr_resize(declarations, declaration_count + 1, sizeof *declarations);
  declarations[declaration_count++] =
      (struct declaration){directive->site, maps, directive->map_count};
  pthread_mutex_unlock(&lock);
  ofr_reconsider_choices();
}

void ofr_carry_out_declarations(struct ofr_device *device) {
  if (device->backend->shares_memory)
    return;
  pthread_mutex_lock(&lock);
  for (; device->declarations < declaration_count; device->declarations++) {
    const struct declaration *declaration = &declarations[device->declarations];
    struct ofr_plan plan;
    ofr_start_plan(&plan, OFR_FOR_EVER, ofr_own_queue(device), declaration->site);
    ofr_add_maps(&plan, declaration->maps, declaration->map_count);
    ofr_carry_out(&plan, ofr_enter);
    ofr_finish_plan(&plan);
  }
  pthread_mutex_unlock(&lock);
}

static void forget_declaration(struct declaration *declaration) {
  for (int64_t i = 0; i < declaration->map_count; i++)
    free((void *)declaration->maps[i].dimensions);
  free(declaration->maps);
  *declaration = (struct declaration){0};
}

static void forget_mappings(struct ofr_device *device, struct ofr_range library) {
  struct ofr_queue *queue = ofr_own_queue(device);
  pthread_mutex_lock(&device->table.lock);
  for (struct ofr_mapping *mapping; (mapping = ofr_first_mapping(&device->table, library));) {
    library.start = mapping->host.end;
    if (mapping->structured == 0)
      ofr_delete_mapping(queue, mapping, &ofr_runtime_site);
  }
  pthread_mutex_unlock(&device->table.lock);
}

void ofr_forget_static_data(struct ofr_range library) {
  pthread_mutex_lock(&lock);
  for (size_t i = 0; i < declaration_count; i++)
    if (ofr_holds(library, declarations[i].site))
      forget_declaration(&declarations[i]);
  pthread_mutex_unlock(&lock);
  for (struct ofr_device *device = NULL; (device = ofr_next_device(device));)
    forget_mappings(device, library);
}
