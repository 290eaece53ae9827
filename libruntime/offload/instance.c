/* A variable's instance on a card: its memory, and what the host knows of its value.
   SPDX-License-Identifier: MIT */
#include "core/unit.h"
#include "offload/signal.h"
#include <stdlib.h>
#include <string.h>

enum { PAGE_BYTES = 4096 };

/* ---- Memory ---- */

bool ofr_house(struct ofr_errand errand, struct ofr_mapping *mapping, size_t align) {
  size_t bytes = ofr_bytes(mapping->host);
  bytes = align > OFR_POOL_ALIGNMENT ? bytes + align : OFR_ROUND_UP(bytes, align);
  struct ofr_block *block = ofr_try_block(errand.queue, bytes, errand.site);
  if (!block)
    return false;
  char *start = ofr_align_up(block->address, align);
  block->mappings = 1;
  mapping->block = block;
  mapping->shift = start - mapping->host.start;
  mapping->creator = errand.queue;
  mapping->created_at = OFR_JUST_NOW;
  ofr_report_mapping(OFR_EVENT_CREATE, errand.queue, mapping, errand.site);
  return true;
}

void ofr_report_no_room(struct ofr_errand errand, const char *name) {
  ofr_offload_error(errand.site, name, "cannot create buffer on device %d, out of memory",
                    errand.card->number);
}

/* Its address on the host shows the most that its declaration can have asked for. */
static size_t alignment_of(struct ofr_range host) {
  uintptr_t address = (uintptr_t)host.start;
  return OFR_MIN(address & -address,
                 ofr_bytes(host) < PAGE_BYTES ? OFR_POOL_ALIGNMENT : PAGE_BYTES);
}

static char *device_address(const struct ofr_instance *instance, const char *host) {
  return (char *)host + instance->memory.shift;
}

/* Points each word of IMAGE that is the address of a static variable to that one's instance. */
static void relocate(struct ofr_errand errand, char *image, size_t bytes) {
  for (char **word = (char **)image; (char *)(word + 1) <= image + bytes; word++) {
    struct ofr_static *target = ofr_static_at(*word);
    if (!target && *word)
      target = ofr_static_at(*word - 1);
    if (!target)
      continue;
    struct ofr_instance *instance = ofr_static_instance(errand.card, target);
    ofr_require_memory(errand, instance, target->name);
    instance->memory.created_at = ofr_stamp(errand.card->device);
    *word = device_address(instance, *word);
  }
}

static void initialise(struct ofr_errand errand, const struct ofr_instance *instance) {
  const struct ofr_static *origin = instance->origin;
  char *address = device_address(instance, instance->memory.host.start);
  size_t bytes = ofr_bytes(instance->memory.host);
  if (instance->is_known) {
    ofr_upload(errand.queue, address, instance->value, bytes, true, NULL, errand.site);
  } else if (!origin || !origin->initial) {
    ofr_fill(errand.queue, address, 0, bytes, errand.site);
  } else if (origin->flags & OFFRAMP_STATIC_HOLDS_ADDRESSES) {
    char *image = ofr_duplicate(origin->initial, bytes);
    relocate(errand, image, bytes);
    ofr_upload(errand.queue, address, image, bytes, true, NULL, errand.site);
    free(image);
  } else {
    ofr_upload(errand.queue, address, origin->initial, bytes, false, NULL, errand.site);
  }
}

bool ofr_realise(struct ofr_errand errand, struct ofr_instance *instance, bool is_overwritten) {
  if (instance->memory.block)
    return true;
  if (instance->origin && ofr_bytes(instance->memory.host) == 0)
    ofr_offload_error(errand.site, instance->origin->name,
                      "the size of a variable is unknown; mark its definition with target(mic)");
  if (!ofr_house(errand, &instance->memory, alignment_of(instance->memory.host)))
    return false;
  if (!is_overwritten && ofr_bytes(instance->memory.host) > 0) {
    initialise(errand, instance);
    ofr_report_mapping(OFR_EVENT_LEND, errand.queue, &instance->memory, errand.site);
  }
  return true;
}

void ofr_require_memory(struct ofr_errand errand, struct ofr_instance *instance, const char *name) {
  if (!ofr_realise(errand, instance, false))
    ofr_report_no_room(errand, name);
}

/* Constructors of marked variables run on each card as they did on the host. */
static void construct_statics(struct ofr_errand errand) {
  enum { DEFAULT_PRIORITY = 65535 };
  struct ofr_card *card = errand.card;
  const struct offramp_unit **units = ofr_registered_units();
  for (const struct offramp_unit **unit = units; *unit; unit++) {
    const struct offramp_offload_unit *offload = (*unit)->offload;
    if (!offload || !offload->initialise || !ofr_claim_construction(*unit, card->number))
      continue;
    const struct offramp_region region = {.site = errand.site};
    struct offramp_run run = {&region, errand.queue, card->device, .card = card};
    struct offramp_run *outer = ofr_self.run;
    ofr_self.run = &run;
    offload->initialise(1, DEFAULT_PRIORITY);
    ofr_self.run = outer;
    card->regions++;
  }
  free((void *)units);
}

void ofr_realise_statics(struct ofr_errand errand) {
  uint64_t changes = ofr_static_changes;
  if (errand.card->statics_ready_at == changes)
    return;
  const struct ofr_statics *all = ofr_all_statics();
  for (size_t i = 0; i < all->count; i++) {
    if (!(all->at[i]->flags & OFFRAMP_STATIC_USED))
      continue;
    struct ofr_instance *instance = ofr_static_instance(errand.card, all->at[i]);
    if (instance->memory.block)
      continue;
    ofr_require_memory(errand, instance, all->at[i]->name);
    instance->memory.creator = NULL;
  }
  ofr_wait(errand.queue, errand.site);
  construct_statics(errand);
  errand.card->statics_ready_at = changes;
}

/* ---- Lifetimes ---- */

struct ofr_instance *ofr_new_instance(struct ofr_range host, const char *name) {
  struct ofr_instance *instance = ofr_allocate(sizeof *instance);
  ofr_name_mapping(&instance->memory, name);
  instance->memory.host = host;
  instance->is_known = ofr_is_small(instance);
  return instance;
}

struct ofr_instance *ofr_static_instance(struct ofr_card *card, struct ofr_static *variable) {
  if (variable->instances[card->number])
    return variable->instances[card->number];
  struct ofr_instance *instance = ofr_new_instance(variable->host, variable->name);
  instance->origin = variable;
  instance->is_known &= !(variable->flags & OFFRAMP_STATIC_HOLDS_ADDRESSES);
  if (instance->is_known && variable->initial)
    memcpy(instance->value, variable->initial, ofr_bytes(variable->host));
  return variable->instances[card->number] = instance;
}

struct ofr_instance *ofr_kept_instance(const struct ofr_card *card, struct ofr_range host) {
  struct ofr_instance *instance = card->kept;
  while (instance && !ofr_covers(instance->memory.host, host))
    instance = instance->next;
  return instance;
}

void ofr_delete_instance(struct ofr_errand errand, struct ofr_instance *instance) {
  if (instance->memory.block) {
    struct ofr_queue *queue = ofr_queue_for_release(errand, &instance->memory);
    ofr_report_mapping(OFR_EVENT_DELETE, queue, &instance->memory, errand.site);
    ofr_release_block(queue, instance->memory.block, errand.site);
  }
  free(instance);
}

/* Those of FRAME that lie in HOST. */
static void delete_kept(struct ofr_errand errand, const void *frame, struct ofr_range host) {
  for (struct ofr_instance **link = &errand.card->kept, *instance; (instance = *link);)
    if (instance->frame == frame && ofr_overlap(instance->memory.host, host)) {
      *link = instance->next;
      ofr_delete_instance(errand, instance);
    } else {
      link = &instance->next;
    }
}

/* It takes the place of those whose scopes have ended. */
void ofr_keep_instance(struct ofr_errand errand, struct ofr_instance *instance, const void *frame) {
  delete_kept(errand, frame, instance->memory.host);
  instance->frame = frame;
  instance->next = errand.card->kept;
  errand.card->kept = instance;
}

void offramp_leave_frame(void *frame) {
  if (ofr_running_card())
    return;
  for (int number = 0; number < OFR_DEVICES_OF_A_KIND; number++) {
    struct ofr_card *card = ofr_find_card(number);
    if (!card || !card->device->is_open)
      continue;
    pthread_mutex_lock(&card->device->table.lock);
    delete_kept((struct ofr_errand){card, ofr_own_queue(card->device), &ofr_runtime_site}, frame,
                OFR_EVERYWHERE);
    pthread_mutex_unlock(&card->device->table.lock);
  }
}

/* ---- Values ---- */

static bool is_known(const struct ofr_card *card, const struct ofr_instance *instance) {
  bool may_be_written = instance->memory.block && instance->origin &&
                        (instance->origin->flags & OFFRAMP_STATIC_WRITTEN);
  return instance->is_known && (!may_be_written || instance->known_at == card->regions);
}

static size_t offset_of(const struct ofr_instance *instance, struct ofr_range part) {
  return (size_t)(part.start - instance->memory.host.start);
}

static void remember(const struct ofr_card *card, struct ofr_instance *instance,
                     struct ofr_range part, const void *value) {
  instance->is_known = ofr_is_small(instance) &&
                       (is_known(card, instance) || ofr_covers(part, instance->memory.host));
  instance->known_at = card->regions;
  if (instance->is_known)
    memcpy(instance->value + offset_of(instance, part), value, ofr_bytes(part));
}

void ofr_store(struct ofr_errand errand, struct ofr_instance *instance, struct ofr_range part,
               const void *value, const char *name) {
  size_t bytes = ofr_bytes(part);
  if (is_known(errand.card, instance) &&
      memcmp(instance->value + offset_of(instance, part), value, bytes) == 0)
    return;
  remember(errand.card, instance, part, value);
  if (!instance->is_known)
    ofr_require_memory(errand, instance, name);
  if (instance->memory.block)
    ofr_upload(errand.queue, device_address(instance, part.start), value, bytes, true, name,
               errand.site);
}

bool ofr_recall(const struct ofr_card *card, const struct ofr_instance *instance,
                struct ofr_range part, void *value) {
  if (!is_known(card, instance))
    return false;
  memcpy(value, instance->value + offset_of(instance, part), ofr_bytes(part));
  return true;
}

void ofr_load(struct ofr_errand errand, struct ofr_instance *instance, struct ofr_range part,
              void *value) {
  if (ofr_recall(errand.card, instance, part, value))
    return;
  ofr_require_memory(errand, instance, NULL);
  ofr_fetch(errand.queue, value, device_address(instance, part.start), ofr_bytes(part),
            errand.site);
  remember(errand.card, instance, part, value);
}
