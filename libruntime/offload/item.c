/* Finds the instances and blocks that a LEO directive's maps stand for, and counts references.
   SPDX-License-Identifier: MIT */
#include "offload/job.h"
#include <string.h>

enum { LEAST_ALIGNMENT = 64, MOST_ALIGNMENT = 1 << 30 };

static struct ofr_table *table_of(const struct ofr_job *job) {
  return &job->bulk.card->device->table;
}

static bool is_overwritten(const struct ofr_item *item, struct ofr_range whole) {
  return (item->map->flags & OFFRAMP_MAP_TO) && item->map->rank == 0 &&
         item->host_side == item->map && ofr_covers(item->range, whole);
}

/* A bare `nocopy` of a pointer, which keeps whatever it last held on the card. */
static bool is_left_alone(const struct ofr_item *item) {
  return ofr_has_term(item, OFFRAMP_TERM_TARGET) && !(item->map->flags & OFR_BOTH_WAYS) &&
         !ofr_has_term(item, OFFRAMP_TERM_ALLOCATES | OFFRAMP_TERM_FREES);
}

/* ---- Instances ---- */

static void find_holder(struct ofr_job *job, struct ofr_item *item) {
  const struct offramp_terms *terms = item->terms;
  struct ofr_card *card = job->bulk.card;
  struct ofr_range host = ofr_range_of(terms->variable, (size_t)terms->variable_bytes);
  if (ofr_has_term(item, OFFRAMP_TERM_STATIC)) {
    item->holder = ofr_static_instance(card, ofr_require_static(item->map->name, host));
    return;
  }
  for (const struct ofr_item *other = job->items.at; other < item && !item->holder; other++)
    if (other->holder && ofr_covers(other->holder->memory.host, host))
      item->holder = other->holder;
  if (!item->holder && ofr_has_term(item, OFFRAMP_TERM_KEPT))
    item->holder = ofr_kept_instance(card, host);
  if (item->holder)
    return;
  item->holder = ofr_new_instance(host, item->map->name);
  item->is_first = true;
  if (ofr_has_term(item, OFFRAMP_TERM_KEPT))
    ofr_keep_instance(job->bulk, item->holder, job->offload->frame);
}

static void require_inside(const struct ofr_job *job, const struct ofr_item *item,
                           struct ofr_range whole) {
  if (ofr_bytes(item->range) > 0 && !ofr_covers(whole, item->range))
    ofr_offload_error(job->bulk.site, item->map->name,
                      "data transfer (base=%p, size=%zu) not subset of existing allocation "
                      "(base=%p, size=%zu)",
                      (void *)item->range.start, ofr_bytes(item->range), (void *)whole.start,
                      ofr_bytes(whole));
}

/* A small one gets its memory later, and only if the region needs its address. */
static bool place_in_instance(struct ofr_job *job, struct ofr_item *item,
                              struct ofr_instance *instance) {
  item->home = instance;
  item->place = &instance->memory;
  if (ofr_bytes(instance->memory.host) > 0)
    require_inside(job, item, instance->memory.host);
  bool is_target = ofr_has_term(item, OFFRAMP_TERM_TARGET);
  if (ofr_is_small(instance) && !is_target && ofr_bytes(instance->memory.host) > 0)
    return true;
  return ofr_realise(job->bulk, instance,
                     !ofr_has_term(item, OFFRAMP_TERM_IMPLICIT) && !ofr_is_small(instance) &&
                         is_overwritten(item, instance->memory.host));
}

/* ---- Blocks ---- */

static struct ofr_range room_of(const struct ofr_item *item) {
  struct ofr_range room = ofr_range_of(item->terms->room, (size_t)item->terms->room_bytes);
  bool is_given = item->terms->room_bytes > 0 && ofr_has_term(item, OFFRAMP_TERM_HAS_ROOM);
  return is_given ? room : ofr_hull(room, item->range);
}

static size_t alignment_of(const struct ofr_job *job, const struct ofr_item *item) {
  int64_t align = item->terms->align;
  if (align < 0 || (align & (align - 1)) || align > MOST_ALIGNMENT)
    ofr_offload_error(job->bulk.site, item->map->name,
                      "the alignment %ld is not a power of two up to %d", (long)align,
                      MOST_ALIGNMENT);
  return (size_t)OFR_MAX(align, LEAST_ALIGNMENT);
}

/* OTHER may be null. */
static void refuse_overlap(const struct ofr_job *job, const struct ofr_item *item,
                           struct ofr_range room, const struct ofr_mapping *other) {
  if (other)
    ofr_offload_error(job->bulk.site, item->map->name,
                      "allocation (base=%p, size=%zu) overlaps with existing allocation "
                      "(base=%p, size=%zu)",
                      (void *)room.start, ofr_bytes(room), (void *)other->host.start,
                      ofr_bytes(other->host));
}

/* It starts as zeros, as a card's new memory did.  Null if the card has no room. */
static struct ofr_mapping *new_block(struct ofr_job *job, const struct ofr_item *item) {
  struct ofr_errand errand = job->bulk;
  struct ofr_range room = room_of(item);
  bool has_room = ofr_has_term(item, OFFRAMP_TERM_HAS_ROOM);
  if (has_room ? item->terms->room_bytes <= 0 : ofr_bytes(item->range) == 0)
    ofr_offload_error(errand.site, item->map->name,
                      "memory allocation of zero or negative length is not supported");
  refuse_overlap(job, item, room, ofr_first_mapping(table_of(job), room));
  struct ofr_mapping *block =
      ofr_add_mapping(table_of(job), room, item->map->base, 0, item->map->name, errand.site);
  if (!ofr_house(errand, block, alignment_of(job, item))) {
    ofr_delete_mapping(errand.queue, block, errand.site);
    return NULL;
  }
  if (!is_overwritten(item, room))
    ofr_fill(errand.queue, room.start + block->shift, 0, ofr_bytes(room), errand.site);
  return block;
}

static struct ofr_mapping *existing_block(const struct ofr_job *job, const struct ofr_item *item) {
  bool moves = (item->map->flags & OFR_BOTH_WAYS) && ofr_bytes(item->range) > 0;
  const char *first =
      !moves && ofr_has_term(item, OFFRAMP_TERM_HAS_ROOM) ? item->terms->room : item->range.start;
  if (moves || ofr_has_term(item, OFFRAMP_TERM_ALLOCATES))
    return ofr_mapping_at(table_of(job), first);
  return ofr_target_of(table_of(job), first);
}

static bool place_target(struct ofr_job *job, struct ofr_item *item) {
  bool allocates = ofr_has_term(item, OFFRAMP_TERM_ALLOCATES);
  struct ofr_mapping *block = existing_block(job, item);
  struct ofr_static *variable = block ? NULL : ofr_static_at(item->range.start);
  if (variable)
    return place_in_instance(job, item, ofr_static_instance(job->bulk.card, variable));
  if (!block && !allocates)
    ofr_offload_error(job->bulk.site, item->map->name,
                      "cannot find data associated with pointer variable %p", item->map->base);
  if (block && allocates && !ofr_has_term(item, OFFRAMP_TERM_HAS_ROOM) &&
      !ofr_covers(block->host, item->range))
    refuse_overlap(job, item, item->range, block);
  if (!block && !(block = new_block(job, item)))
    return false;
  /* With no length, `nocopy` stands for the block whatever part of it `alloc` chose. */
  if ((item->map->flags & OFR_BOTH_WAYS) ||
      (ofr_holds(block->host, item->range.start) && !ofr_has_term(item, OFFRAMP_TERM_HAS_ROOM)))
    require_inside(job, item, block->host);
  item->place = block;
  item->is_counted = allocates;
  block->dynamic += allocates;
  return true;
}

static void check_lengths(const struct ofr_job *job, const struct ofr_item *item) {
  const struct offramp_map *map = item->map, *host = item->host_side;
  bool is_target = ofr_has_term(item, OFFRAMP_TERM_TARGET), moves = map->flags & OFR_BOTH_WAYS;
  bool is_valid = ofr_has_valid_length(map) && ofr_has_valid_length(host);
  for (int64_t i = 0; i < map->rank + host->rank; i++)
    is_valid &= (i < map->rank ? map->dimensions[i] : host->dimensions[i - map->rank]).stride > 0;
  if (!is_valid && is_target && ofr_has_term(item, OFFRAMP_TERM_ALLOCATES))
    ofr_offload_error(job->bulk.site, map->name,
                      "memory allocation of zero or negative length is not supported");
  if (!is_valid ||
      (moves && !is_target && map->bytes == 0 && item->terms->variable_bytes > 0 && host == map))
    ofr_offload_error(job->bulk.site, map->name,
                      "data transfer of zero or negative size is not supported");
  if (host == map)
    return;
  const struct offramp_map *source = map->flags & OFFRAMP_MAP_TO ? host : map;
  const struct offramp_map *destination = source == map ? host : map;
  if (ofr_payload(destination) < ofr_payload(source))
    ofr_offload_error(job->bulk.site, source->name,
                      "size of the source %zu differs from size of the destination %zu",
                      ofr_payload(source), ofr_payload(destination));
  if (!host->base && ofr_payload(source) > 0)
    ofr_offload_error(job->bulk.site, host->name, "data transfer through a null pointer");
}

static bool place_item(struct ofr_job *job, struct ofr_item *item) {
  bool is_target = ofr_has_term(item, OFFRAMP_TERM_TARGET);
  if (item->terms->variable)
    find_holder(job, item);
  if (is_left_alone(item) || (is_target ? !item->map->base : !item->holder))
    return true;
  check_lengths(job, item);
  item->range = ofr_range_of(item->map->start, (size_t)item->map->bytes);
  return is_target ? place_target(job, item) : place_in_instance(job, item, item->holder);
}

static void drop_reference(struct ofr_job *job, struct ofr_mapping *block) {
  if (block->dynamic == 0 || --block->dynamic > 0 || block->structured > 0 ||
      block->lifetime != OFR_COUNTED)
    return;
  OFR_EACH_ITEM(item, job) {
    if (item->place == block)
      item->place = NULL;
  }
  ofr_delete_mapping(ofr_queue_for_release(job->bulk, block), block, job->bulk.site);
}

const struct ofr_item *ofr_place_items(struct ofr_job *job) {
  const struct offramp_directive *directive = job->offload->directive;
  for (int64_t i = 0; i < directive->map_count; i++) {
    struct offramp_map *map = &directive->maps[i];
    const struct offramp_terms *terms = &job->offload->terms[i];
    bool has_into = i + 1 < directive->map_count && (terms[1].flags & OFFRAMP_TERM_HOST_SIDE);
    if ((terms->flags & OFFRAMP_TERM_STRING) && map->base)
      map->bytes = (int64_t)strlen(map->base) + 1;
    *OFR_APPEND(job->items) = (struct ofr_item){map, map + has_into, .terms = terms};
  }
  OFR_EACH_ITEM(item, job) {
    if (place_item(job, item))
      continue;
    for (struct ofr_item *earlier = job->items.at; earlier < item; earlier++)
      if (earlier->is_counted && earlier->place)
        drop_reference(job, earlier->place);
    return item;
  }
  return NULL;
}

/* ---- Pointers ---- */

static char *device_pointer(const struct ofr_item *item) {
  return item->place ? (char *)item->map->base + item->place->shift : NULL;
}

/* The block or the instance that the host's POINTER leads to, or null. */
static struct ofr_mapping *place_of(const struct ofr_job *job, const void *pointer) {
  struct ofr_mapping *block = ofr_target_of(table_of(job), pointer);
  const struct ofr_static *variable = block ? NULL : ofr_static_at(pointer);
  struct ofr_instance *instance = variable ? variable->instances[job->bulk.card->number] : NULL;
  return instance && instance->memory.block ? &instance->memory : block;
}

/* An automatic pointer that nothing has set on the card would be garbage, so the block of the
   host's value is as good as any. */
static bool is_unset(const struct ofr_job *job, const struct ofr_item *item) {
  if (!item->holder)
    return true;
  OFR_EACH_ITEM(other, job) {
    if (other->is_first && other->holder == item->holder)
      return true;
  }
  return false;
}

static bool is_set_by_another(const struct ofr_job *job, const struct ofr_item *item) {
  OFR_EACH_ITEM(other, job) {
    if (other->map->pointer == item->map->pointer && !is_left_alone(other))
      return true;
  }
  return false;
}

static void set_pointer(struct ofr_job *job, const struct ofr_item *item) {
  void **location = item->map->pointer;
  char *value = device_pointer(item);
  if (item->holder) {
    ofr_store(job->work, item->holder, ofr_pointer_range(location), (void *)&value, NULL);
    item->holder->host_pointer = item->map->base;
    return;
  }
  const struct ofr_mapping *block = ofr_mapping_at(table_of(job), (void *)location);
  if (block)
    ofr_upload(job->work.queue, (char *)location + block->shift, (void *)&value, sizeof value, true,
               NULL, job->work.site);
}

void ofr_set_pointers(struct ofr_job *job) {
  OFR_EACH_ITEM(item, job) {
    if (!ofr_has_term(item, OFFRAMP_TERM_TARGET) || !item->map->pointer)
      continue;
    if (!is_left_alone(item) ||
        (item->place && is_unset(job, item) && !is_set_by_another(job, item)))
      set_pointer(job, item);
  }
}

static struct ofr_binding bind_left_pointer(struct ofr_job *job, const struct ofr_item *item) {
  char *value;
  ofr_load(job->work, item->holder, ofr_pointer_range(item->map->pointer), (void *)&value);
  const struct ofr_mapping *place = place_of(job, item->holder->host_pointer);
  if (!place || (const char *)item->holder->host_pointer + place->shift != value)
    return (struct ofr_binding){.base = value};
  return (struct ofr_binding){value - place->shift, place->host, place->shift};
}

struct ofr_binding ofr_bind_item(struct ofr_job *job, const struct ofr_item *item) {
  struct ofr_instance *holder = item->holder;
  if (holder && ofr_has_term(item, OFFRAMP_TERM_IN_MEMORY)) {
    ofr_require_memory(job->work, holder, item->map->name);
  } else if (holder && is_left_alone(item)) {
    return bind_left_pointer(job, item);
  }
  if (!item->place || (item->home && !item->place->block))
    return (struct ofr_binding){0};
  return (struct ofr_binding){item->map->base, item->place->host, item->place->shift};
}

/* ---- Order, and the end ---- */

static struct ofr_range on_card(const struct ofr_mapping *place, struct ofr_range host) {
  return ofr_shifted(host, place->shift);
}

static struct ofr_use use_of(const struct ofr_job *job, const struct ofr_item *item) {
  if (!(item->map->flags & OFR_BOTH_WAYS) || ofr_bytes(item->range) == 0)
    return (struct ofr_use){job->region ? on_card(item->place, item->place->host)
                                        : (struct ofr_range){NULL, NULL},
                            .is_vague = true, .is_in_order = true};
  return (struct ofr_use){on_card(item->place, item->range),
                          .is_in_order = job->region && ofr_is_in_small_instance(item),
                          .is_fetch = !job->region && (item->map->flags & OFFRAMP_MAP_FROM)};
}

static void follow_creator(const struct ofr_job *job, const struct ofr_mapping *place) {
  if (place->creator != job->work.queue)
    ofr_follow_creator(job->bulk.queue, place, job->bulk.site);
}

void ofr_order_items(struct ofr_job *job) {
  bool has_rivals = ofr_has_pending_signals(job->bulk.card);
  OFR_EACH_ITEM(item, job) {
    if (is_left_alone(item))
      item->place =
          place_of(job, is_unset(job, item) ? item->map->base : item->holder->host_pointer);
    if (item->holder)
      follow_creator(job, &item->holder->memory);
    if (!item->place || (item->home && !item->place->block))
      continue;
    follow_creator(job, item->place);
    if (has_rivals)
      ofr_follow_conflicts(job->bulk, use_of(job, item));
  }
}

static void note_use(struct ofr_mapping *place, const struct ofr_queue *queue, uint64_t stamp) {
  if (place->created_at == OFR_JUST_NOW)
    place->created_at = stamp;
  ofr_note_use(place, queue, stamp);
}

void ofr_note_items(struct ofr_job *job) {
  uint64_t stamp = ofr_stamp(job->bulk.card->device);
  OFR_EACH_ITEM(item, job) {
    if (item->holder)
      note_use(&item->holder->memory, job->bulk.queue, stamp);
    if (!item->place)
      continue;
    note_use(item->place, job->bulk.queue, stamp);
    if ((job->offload->flags & OFFRAMP_OFFLOAD_SIGNALS) && (!item->home || item->place->block))
      ofr_add_use(job->bulk, use_of(job, item));
  }
}

void ofr_release_items(struct ofr_job *job, bool has_run) {
  OFR_EACH_ITEM(item, job) {
    if (has_run && item->place && !item->home && ofr_has_term(item, OFFRAMP_TERM_FREES))
      drop_reference(job, item->place);
    if (item->is_first && !ofr_has_term(item, OFFRAMP_TERM_KEPT))
      ofr_delete_instance(job->bulk, item->holder);
  }
}
