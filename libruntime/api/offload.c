/* The functions of <offload.h>.
   SPDX-License-Identifier: MIT */
#include "offload.h"
#include "offload/signal.h"

int _Offload_number_of_devices(void) {
  return ofr_card_count();
}

int _Offload_get_device_number(void) {
  return ofr_running_card() ? ofr_running_card()->number : -1;
}

int _Offload_get_physical_device_number(void) {
  return ofr_running_card() ? ofr_running_card()->device->number : -1;
}

/* Null if there are none. */
static struct ofr_card *card_numbered(int number) {
  if (number < -1)
    ofr_offload_error(NULL, NULL, "expected a number greater than or equal to -1");
  return ofr_card_count() > 0 ? ofr_open_card(number, &ofr_runtime_site) : NULL;
}

/* With no device, a directive that was optional has long been done. */
int _Offload_signaled(int device, void *tag) {
  if (device < 0)
    ofr_offload_abort(NULL, ofr_text("_Offload_signaled needs a device number, not %d", device));
  struct ofr_card *card = card_numbered(device);
  return !card || ofr_test_tag(card, (intptr_t)tag);
}

void _Offload_report(int is_on) {
  ofr_pause_reports(!is_on);
}

#define GIVE(pointer, value) ((pointer) ? (void)(*(pointer) = (value)) : (void)0)

int _Offload_find_associated_mic_memory(int device, const void *host, void **host_base,
                                        uint64_t *bytes, void **device_address,
                                        uint64_t *start_offset, int *is_static) {
  struct ofr_card *card = card_numbered(device);
  if (!card)
    return 0;
  struct ofr_errand errand = {card, ofr_own_queue(card->device), &ofr_runtime_site};
  pthread_mutex_lock(&card->device->table.lock);
  const struct ofr_mapping *place = ofr_mapping_at(&card->device->table, host);
  struct ofr_static *variable = place ? NULL : ofr_static_at(host);
  if (variable) {
    struct ofr_instance *instance = ofr_static_instance(card, variable);
    ofr_require_memory(errand, instance, variable->name);
    place = &instance->memory;
  }
  int count = variable ? 1 : place ? (int)place->dynamic : 0;
  if (place) {
    GIVE(host_base, place->host.start);
    GIVE(bytes, ofr_bytes(place->host));
    GIVE(device_address, place->host.start + place->shift);
    GIVE(start_offset, 0);
    GIVE(is_static, variable != NULL);
  }
  pthread_mutex_unlock(&card->device->table.lock);
  ofr_complete(errand.queue, errand.site);
  return count;
}

/* ---- OpenMP's settings on a device ---- */

/* They are read and written after the regions that the calling thread has issued. */
static struct ofr_openmp *openmp_of(TARGET_TYPE type, int device) {
  static _Thread_local struct ofr_openmp nowhere;
  struct ofr_card *card = type == TARGET_MIC ? card_numbered(device) : NULL;
  nowhere = (struct ofr_openmp){0};
  if (!card)
    return &nowhere;
  ofr_await_regions((struct ofr_errand){card, ofr_own_queue(card->device), &ofr_runtime_site});
  return &card->openmp;
}

void omp_set_num_threads_target(TARGET_TYPE type, int device, int threads) {
  openmp_of(type, device)->threads = OFR_MAX(threads, 1);
}

int omp_get_max_threads_target(TARGET_TYPE type, int device) {
  return openmp_of(type, device)->threads;
}

int omp_get_num_procs_target(TARGET_TYPE type, int device) {
  return type == TARGET_MIC && card_numbered(device) ? omp_get_num_procs() : 0;
}

void omp_set_dynamic_target(TARGET_TYPE type, int device, int is_dynamic) {
  openmp_of(type, device)->dynamic = is_dynamic != 0;
}

int omp_get_dynamic_target(TARGET_TYPE type, int device) {
  return openmp_of(type, device)->dynamic;
}

void omp_set_nested_target(TARGET_TYPE type, int device, int is_nested) {
  openmp_of(type, device)->levels = is_nested ? omp_get_supported_active_levels() : 1;
}

int omp_get_nested_target(TARGET_TYPE type, int device) {
  return openmp_of(type, device)->levels > 1;
}

void omp_set_schedule_target(TARGET_TYPE type, int device, omp_sched_t kind, int chunk) {
  struct ofr_openmp *openmp = openmp_of(type, device);
  openmp->schedule = kind;
  openmp->chunk = chunk;
}

void omp_get_schedule_target(TARGET_TYPE type, int device, omp_sched_t *kind, int *chunk) {
  const struct ofr_openmp *openmp = openmp_of(type, device);
  *kind = openmp->schedule;
  *chunk = openmp->chunk;
}

/* ---- Locks: their state travels in the host's variable, so the host can work on it ---- */

#define LOCK_FUNCTION(result, verb, kind)                                                          \
  result omp_##verb##_##kind##_target(TARGET_TYPE type, int device, omp_##kind##_target_t *lock) { \
    (void)type;                                                                                    \
    (void)device;                                                                                  \
    return omp_##verb##_##kind(&lock->lock);                                                       \
  }
#define LOCK_FUNCTIONS(kind)                                                                       \
  LOCK_FUNCTION(void, init, kind)                                                                  \
  LOCK_FUNCTION(void, destroy, kind)                                                               \
  LOCK_FUNCTION(void, set, kind)                                                                   \
  LOCK_FUNCTION(void, unset, kind)                                                                 \
  LOCK_FUNCTION(int, test, kind)

LOCK_FUNCTIONS(lock)
LOCK_FUNCTIONS(nest_lock)
