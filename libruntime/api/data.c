/* The API's routines for present data.  Most are directives with one map.
   SPDX-License-Identifier: MIT */
#include "core/choice.h"
#include "report/dump.h"
#include "report/message.h"

typedef void directive_function(struct offramp_directive *directive);

static const char unnamed[] = "the data";

static void perform(directive_function *function, const struct offramp_site *site,
                    struct offramp_map *map, int async) {
  function(&(struct offramp_directive){site, map, 1, .condition = true, .async = async});
}

static void on_data(directive_function *function, const struct offramp_site *site, int64_t flags,
                    void *host, size_t bytes, int async) {
  struct offramp_map map = {unnamed, host, host, (int64_t)bytes, .flags = flags};
  perform(function, site, &map, async);
}

static void on_pointer(directive_function *function, const struct offramp_site *site, int64_t flags,
                       void *pointer, int async) {
  struct offramp_map map = {unnamed, .pointer = pointer, .flags = flags | OFFRAMP_MAP_POINTER_ONLY};
  perform(function, site, &map, async);
}

#define DEFINE_ASYNC(name, function, flags)                                                        \
  void name##_async(void *host, size_t bytes, int async) {                                         \
    OFR_API_SITE(site);                                                                            \
    on_data(function, &site, flags, host, bytes, async);                                           \
  }

#define DEFINE_BOTH(name, function, flags)                                                         \
  DEFINE_ASYNC(name, function, flags)                                                              \
  void name(void *host, size_t bytes) {                                                            \
    OFR_API_SITE(site);                                                                            \
    on_data(function, &site, flags, host, bytes, acc_async_sync);                                  \
  }

#define DEFINE_ENTER(name, flags)                                                                  \
  void *name(void *host, size_t bytes) {                                                           \
    OFR_API_SITE(site);                                                                            \
    on_data(offramp_enter_data, &site, flags, host, bytes, acc_async_sync);                        \
    return acc_deviceptr(host);                                                                    \
  }

#define DEFINE_FOR_POINTER(name, function, flags)                                                  \
  void name##_async(void *pointer, int async) {                                                    \
    OFR_API_SITE(site);                                                                            \
    on_pointer(function, &site, flags, pointer, async);                                            \
  }                                                                                                \
  void name(void *pointer) {                                                                       \
    OFR_API_SITE(site);                                                                            \
    on_pointer(function, &site, flags, pointer, acc_async_sync);                                   \
  }

DEFINE_ENTER(acc_copyin, OFFRAMP_MAP_TO)
DEFINE_ENTER(acc_pcopyin, OFFRAMP_MAP_TO)
DEFINE_ENTER(acc_present_or_copyin, OFFRAMP_MAP_TO)
DEFINE_ENTER(acc_create, 0)
DEFINE_ENTER(acc_pcreate, 0)
DEFINE_ENTER(acc_present_or_create, 0)
DEFINE_ASYNC(acc_copyin, offramp_enter_data, OFFRAMP_MAP_TO)
DEFINE_ASYNC(acc_create, offramp_enter_data, 0)
DEFINE_BOTH(acc_copyout, offramp_exit_data, OFFRAMP_MAP_FROM)
DEFINE_BOTH(acc_copyout_finalize, offramp_exit_data, OFFRAMP_MAP_FROM | OFFRAMP_MAP_FINALIZE)
DEFINE_BOTH(acc_delete, offramp_exit_data, 0)
DEFINE_BOTH(acc_delete_finalize, offramp_exit_data, OFFRAMP_MAP_FINALIZE)
DEFINE_BOTH(acc_update_device, offramp_update, OFFRAMP_MAP_TO)
DEFINE_BOTH(acc_update_self, offramp_update, OFFRAMP_MAP_FROM)
DEFINE_FOR_POINTER(acc_attach, offramp_enter_data, 0)
DEFINE_FOR_POINTER(acc_detach, offramp_exit_data, 0)
DEFINE_FOR_POINTER(acc_detach_finalize, offramp_exit_data, OFFRAMP_MAP_FINALIZE)

/* The current device's table, locked; or null if its memory is the host's. */
static struct ofr_table *lock_table(const struct offramp_site *site) {
  struct ofr_device *device = ofr_current(site)->device;
  if (device->backend->shares_memory)
    return NULL;
  pthread_mutex_lock(&device->table.lock);
  return &device->table;
}

void *acc_deviceptr(void *host) {
  OFR_API_SITE(site);
  struct ofr_table *table = lock_table(&site);
  if (!table)
    return host;
  const struct ofr_mapping *mapping = ofr_mapping_at(table, host);
  void *device = mapping ? (char *)host + mapping->shift : NULL;
  if (mapping)
    ofr_report_mapping(OFR_EVENT_LEND, ofr_current(&site), mapping, &site);
  pthread_mutex_unlock(&table->lock);
  ofr_select_device(ofr_current(&site)->device, &site);
  return device;
}

void *acc_hostptr(void *device) {
  OFR_API_SITE(site);
  struct ofr_table *table = lock_table(&site);
  if (!table)
    return device;
  const struct ofr_mapping *mapping = ofr_mapping_of_device(table, device);
  void *host = mapping ? (char *)device - mapping->shift : NULL;
  pthread_mutex_unlock(&table->lock);
  return host;
}

int acc_is_present(void *host, size_t bytes) {
  OFR_API_SITE(site);
  struct ofr_table *table = lock_table(&site);
  if (!table)
    return true;
  bool present = bytes <= INTPTR_MAX &&
                 ofr_survey(table, ofr_range_of(host, OFR_MAX(bytes, 1))).presence == OFR_PRESENT;
  pthread_mutex_unlock(&table->lock);
  return present;
}

void acc_map_data(void *host, void *device, size_t bytes) {
  OFR_API_SITE(site);
  if (bytes == 0)
    return;
  if (!host || !device)
    ofr_fail(acc_error_invalid_null_pointer, &site, "the %s address is null",
             host ? "device" : "host");
  struct ofr_table *table = lock_table(&site);
  if (!table) {
    if (host != device)
      ofr_fatal(&site, "the device shares the host's memory, so the data cannot have a second "
                       "address; ACC_DEVICE_TYPE=emulator has separate memory");
    return;
  }
  struct ofr_range range = ofr_range_of(host, bytes);
  const struct ofr_mapping *other = ofr_first_mapping(table, range);
  if (other)
    ofr_fail(acc_error_present, &site, "the %zu bytes at %p overlap %s, which is present already",
             bytes, host, other->name);
  struct ofr_mapping *mapping =
      ofr_add_mapping(table, range, host, (char *)device - (char *)host, unnamed, &site);
  mapping->lifetime = OFR_BORROWED;
  mapping->dynamic = 1;
  ofr_report_mapping(OFR_EVENT_CREATE, ofr_current(&site), mapping, &site);
  pthread_mutex_unlock(&table->lock);
}

void acc_unmap_data(void *host) {
  OFR_API_SITE(site);
  struct ofr_queue *queue = ofr_current(&site);
  struct ofr_table *table = host ? lock_table(&site) : NULL;
  if (!table)
    return;
  struct ofr_mapping *mapping = ofr_mapping_at(table, host);
  if (!mapping || mapping->lifetime != OFR_BORROWED || mapping->host.start != host)
    ofr_fail(acc_error_invalid_argument, &site, "%p is not an address that acc_map_data has mapped",
             host);
  if (mapping->structured > 0)
    ofr_fail(acc_error_invalid_argument, &site,
             "the data at %p is in use by a construct that has not ended", host);
  ofr_follow_users(queue, mapping, &site);
  ofr_delete_mapping(queue, mapping, &site);
  pthread_mutex_unlock(&table->lock);
}

void acc_present_dump(void) {
  OFR_API_SITE(site);
  struct ofr_device *device = ofr_current(&site)->device;
  pthread_mutex_lock(&device->table.lock);
  ofr_dump_table(device);
  pthread_mutex_unlock(&device->table.lock);
}
