/* Which units a device must load together, and what may come of trying.
   SPDX-License-Identifier: MIT */
#ifndef OFFRAMP_DEVICE_LINKAGE_H
#define OFFRAMP_DEVICE_LINKAGE_H

#include "device/device.h"
#include <pthread.h>

/* How loading a unit on a device went.  It starts zeroed. */
struct ofr_linkage {
  char *failure;
  bool unfit; /* the failure is no error: the host runs the unit's regions instead */
  /* What keeps the device from running some imported routine: a reason, and enum offramp_need. */
  char *routine_refusal;
  int64_t routine_needs;
};

/* UNIT and those that it imports from, as ofr_linked_units gives them.  Null if no unit defines
   some routine, and then LINKAGE has failed. */
const struct offramp_unit **ofr_start_linkage(struct ofr_linkage *linkage,
                                              const struct offramp_unit *unit,
                                              enum offramp_target target);
void ofr_fail_linkage(struct ofr_linkage *linkage, ofr_error error, bool unfit);
void ofr_destroy_linkage(struct ofr_linkage *linkage);

/* The device's word for UNIT, which the first thread to ask has LOAD make, under LOCK. */
static inline void *ofr_load_once(void **loaded, pthread_mutex_t *lock,
                                  void *(*load)(void *device, const struct offramp_unit *unit),
                                  void *device, const struct offramp_unit *unit) {
  void *module = __atomic_load_n(loaded, __ATOMIC_ACQUIRE);
  if (module)
    return module;
  pthread_mutex_lock(lock);
  if (!*loaded)
    __atomic_store_n(loaded, load(device, unit), __ATOMIC_RELEASE);
  pthread_mutex_unlock(lock);
  return *loaded;
}

/* Why REGION must run on the host, or null. */
const char *ofr_linkage_refusal(const struct ofr_linkage *linkage,
                                const struct offramp_region *region);

#endif
