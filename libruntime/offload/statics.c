/* The static variables and functions that LEO code may reach, and their first values.
   SPDX-License-Identifier: MIT

   Running regions read these lists with no lock, so each change makes a new list. */
#include "offload/card.h"
#include <stdlib.h>
#include <string.h>

struct twins {
  const struct twins *older;
  size_t count;
  struct offramp_twin at[]; /* by function */
};

static const struct ofr_statics no_statics;
static const struct twins no_twins;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const struct ofr_statics *_Atomic statics = &no_statics;
static const struct twins *_Atomic twins = &no_twins;
_Atomic uint64_t ofr_static_changes;

const struct ofr_statics *ofr_all_statics(void) {
  return statics;
}

static const char *start_of(const void *list, size_t index) {
  return ((const struct ofr_statics *)list)->at[index]->host.start;
}

static size_t count_up_to(const struct ofr_statics *list, const char *host) {
  return ofr_count_up_to(list, list->count, start_of, host);
}

static struct ofr_static *find(const struct ofr_statics *list, const char *host) {
  size_t count = count_up_to(list, host);
  struct ofr_static *last = count ? list->at[count - 1] : NULL;
  return last && (last->host.start == host || host < last->host.end) ? last : NULL;
}

struct ofr_static *ofr_static_at(const void *host) {
  return find(statics, host);
}

static bool is_zero(struct ofr_range host) {
  return !*host.start && memcmp(host.start, host.start + 1, ofr_bytes(host) - 1) == 0;
}

/* LIST has room for one more. */
static void add(struct ofr_statics *list, const struct offramp_static *given) {
  struct ofr_static *variable = find(list, given->address);
  if (!variable) {
    size_t place = count_up_to(list, given->address);
    memmove((void *)&list->at[place + 1], (void *)&list->at[place],
            (list->count++ - place) * sizeof(void *));
    variable = list->at[place] = ofr_allocate(sizeof *variable);
    variable->name = ofr_copy_text(given->name);
    variable->host = ofr_range_of(given->address, 0);
  }
  variable->flags |= given->flags;
  if (ofr_bytes(variable->host) > 0 || given->bytes == 0)
    return;
  variable->host = ofr_range_of(given->address, (size_t)given->bytes);
  if (!(variable->flags & OFFRAMP_STATIC_ZERO) && !is_zero(variable->host))
    variable->initial = ofr_duplicate(given->address, (size_t)given->bytes);
}

/* The caller holds the lock. */
static struct ofr_statics *copy_statics(size_t more) {
  size_t bytes = sizeof(struct ofr_statics) + statics->count * sizeof(void *);
  struct ofr_statics *list = memcpy(ofr_allocate(bytes + more * sizeof(void *)), statics, bytes);
  list->older = statics;
  return list;
}

static struct twins *copy_twins(size_t more) {
  size_t bytes = sizeof(struct twins) + twins->count * sizeof *twins->at;
  struct twins *list = memcpy(ofr_allocate(bytes + more * sizeof *twins->at), twins, bytes);
  list->older = twins;
  return list;
}

static int compare_twins(const void *left, const void *right) {
  const char *a = ((const struct offramp_twin *)left)->function;
  const char *b = ((const struct offramp_twin *)right)->function;
  return (a > b) - (a < b);
}

static void add_twins(const struct offramp_twin *given, size_t count) {
  struct twins *list = copy_twins(count);
  memcpy(&list->at[list->count], given, count * sizeof *given);
  list->count += count;
  qsort(list->at, list->count, sizeof *given, compare_twins);
  twins = list;
}

void ofr_register_offload_unit(const struct offramp_offload_unit *unit) {
  pthread_mutex_lock(&lock);
  if (unit->static_count > 0) {
    struct ofr_statics *list = copy_statics((size_t)unit->static_count);
    for (int64_t i = 0; i < unit->static_count; i++)
      add(list, &unit->statics[i]);
    statics = list;
    ofr_static_changes++;
  }
  if (unit->twin_count > 0)
    add_twins(unit->twins, (size_t)unit->twin_count);
  pthread_mutex_unlock(&lock);
}

struct ofr_static *ofr_require_static(const char *name, struct ofr_range host) {
  if (!ofr_static_at(host.start)) {
    struct offramp_static variable = {name, host.start, (int64_t)ofr_bytes(host), 0};
    ofr_register_offload_unit(
        &(struct offramp_offload_unit){.statics = &variable, .static_count = 1});
  }
  return ofr_static_at(host.start);
}

static void forget_instances(struct ofr_static *variable) {
  for (int number = 0; number < OFR_DEVICES_OF_A_KIND; number++) {
    struct ofr_card *card = ofr_find_card(number);
    if (!variable->instances[number])
      continue;
    pthread_mutex_lock(&card->device->table.lock);
    ofr_delete_instance((struct ofr_errand){card, ofr_own_queue(card->device), &ofr_runtime_site},
                        variable->instances[number]);
    pthread_mutex_unlock(&card->device->table.lock);
  }
  free(variable->initial);
}

void ofr_forget_statics(struct ofr_range library) {
  pthread_mutex_lock(&lock);
  const struct ofr_statics *old = statics;
  struct ofr_statics *list = copy_statics(0);
  list->count = 0;
  for (size_t i = 0; i < old->count; i++)
    if (!ofr_holds(library, old->at[i]->host.start))
      list->at[list->count++] = old->at[i];
  statics = list;

  struct twins *pairs = copy_twins(0);
  pairs->count = 0;
  for (size_t i = 0; i < twins->count; i++)
    if (!ofr_holds(library, twins->at[i].isolated))
      pairs->at[pairs->count++] = twins->at[i];
  twins = pairs;
  pthread_mutex_unlock(&lock);

  for (size_t i = 0; i < old->count; i++)
    if (ofr_holds(library, old->at[i]->host.start))
      forget_instances(old->at[i]);
}

void *offramp_isolated_function(void *function) {
  const struct twins *list = twins;
  const struct offramp_twin *found = bsearch(&(struct offramp_twin){function, NULL}, list->at,
                                             list->count, sizeof *list->at, compare_twins);
  return found ? found->isolated : function;
}

void *ofr_static_address(const struct ofr_card *card, void *host) {
  const struct ofr_static *variable = ofr_static_at(host);
  const struct ofr_instance *instance = variable ? variable->instances[card->number] : NULL;
  return instance && instance->memory.block ? (char *)host + instance->memory.shift : host;
}
