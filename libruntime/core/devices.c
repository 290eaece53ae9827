/* The devices of this process, from counting them to shutting them down.
   SPDX-License-Identifier: MIT */
#include "core/choice.h"
#include "core/declare.h"
#include "core/unit.h"
#include "device/vendor.h"
#include "report/message.h"
#include <stdlib.h>

const struct ofr_backend *const ofr_backends[OFR_KINDS] = {
    [OFR_CUDA] = &ofr_cuda_backend,           [OFR_OPENCL] = &ofr_opencl_backend,
    [OFR_MULTICORE] = &ofr_multicore_backend, [OFR_EMULATOR] = &ofr_emulator_backend,
    [OFR_HOST] = &ofr_host_backend,
};

static struct {
  atomic_bool counted;
  bool left_with_parent; /* vendors' drivers do not survive a fork */
  struct ofr_census census;
  struct ofr_device *_Atomic devices[OFR_DEVICES_OF_A_KIND];
} kinds[OFR_KINDS];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct ofr_device *_Atomic newest_device;
static bool forked;
static atomic_bool exiting;

bool ofr_forked(void) {
  return forked;
}

bool ofr_exiting(void) {
  return exiting;
}

void ofr_check(const struct ofr_device *device, const struct offramp_site *site, ofr_error error) {
  if (error)
    ofr_fail(acc_error_execution, site, "%s device %d: %s", device->backend->name, device->number,
             error);
}

void ofr_select_device(struct ofr_device *device, const struct offramp_site *site) {
  if (device->backend->select)
    ofr_check(device, site, device->backend->select(device->handle));
}

bool ofr_is_device_address(struct ofr_device *device, const void *address) {
  bool reached = ofr_pool_find(device, address);
  if (!reached && device->backend->reaches)
    ofr_check(device, NULL, device->backend->reaches(device->handle, address, &reached));
  return reached;
}

const struct ofr_census *ofr_census(enum ofr_kind kind) {
  struct ofr_census *census = &kinds[kind].census;
  if (kinds[kind].counted)
    return census;
  pthread_mutex_lock(&lock);
  if (!kinds[kind].counted) {
    census->preferred = -1;
    if (ofr_vendor_ban && (kind == OFR_CUDA || kind == OFR_OPENCL))
      census->missing = ofr_vendor_ban();
    else
      ofr_backends[kind]->census(census);
    census->count = OFR_MIN(census->count, OFR_DEVICES_OF_A_KIND);
    kinds[kind].counted = true;
  }
  pthread_mutex_unlock(&lock);
  return census;
}

static bool is_usable(const struct ofr_device *device) {
  return device && device->is_open && !kinds[device->kind].left_with_parent;
}

struct ofr_device *ofr_find_device(enum ofr_kind kind, int number) {
  if (number < 0 || number >= OFR_DEVICES_OF_A_KIND)
    return NULL;
  struct ofr_device *device = kinds[kind].devices[number];
  return is_usable(device) ? device : NULL;
}

struct ofr_device *ofr_next_device(const struct ofr_device *device) {
  struct ofr_device *next = device ? device->next : newest_device;
  while (next && !is_usable(next))
    next = next->next;
  return next;
}

bool ofr_has_separate_device(void) {
  struct ofr_device *device = ofr_next_device(NULL);
  while (device && device->backend->shares_memory)
    device = ofr_next_device(device);
  return device != NULL;
}

/* Queued work may still have output or a fault to give.  Nothing is closed, since the program's
   destructors may yet use the devices. */
static void drain_at_exit(void) {
  exiting = true;
  if (ofr_self.run)
    return;
  for (struct ofr_device *device = NULL; (device = ofr_next_device(device));)
    ofr_wait_for_device(device, NULL);
}

/* C lets a program call `main` itself, and go on. */
void offramp_leave_main(void) {
  drain_at_exit();
  exiting = false;
}

static void require_device(enum ofr_kind kind, int number, const struct offramp_site *site) {
  const struct ofr_census *census = ofr_census(kind);
  const char *name = ofr_backends[kind]->name;
  if (census->count == 0)
    ofr_fail(acc_error_device_type_unavailable, site, "there is no %s device: %s", name,
             census->missing);
  if (number < 0 || number >= census->count)
    ofr_fail(acc_error_device_unavailable, site,
             "there is no %s device %d: the numbers go from 0 to %d", name, number,
             census->count - 1);
  if (kinds[kind].left_with_parent)
    ofr_fatal(site,
              "%s devices cannot be used after a fork, since the parent had started their driver: "
              "fork before the first directive, or call exec",
              name);
}

static struct ofr_device *new_device(enum ofr_kind kind, int number) {
  struct ofr_device *device = ofr_allocate(sizeof *device);
  device->backend = ofr_backends[kind];
  device->kind = kind;
  device->number = number;
  pthread_mutex_init(&device->table.lock, NULL);
  ofr_pool_start(&device->pool);
  device->next = newest_device;
  newest_device = kinds[kind].devices[number] = device;
  return device;
}

static struct ofr_device *open_or_update(enum ofr_kind kind, int number,
                                         const struct offramp_site *site) {
  pthread_mutex_lock(&lock);
  struct ofr_device *device = kinds[kind].devices[number];
  bool is_new = !device;
  if (is_new)
    device = new_device(kind, number);
  if (!device->is_open) {
    ofr_check(device, site, device->backend->open(number, &device->handle, &device->facts));
    device->is_open = true;
  }
  /* Handlers run in reverse, so this one runs before any that the vendor's library has just set. */
  if (is_new)
    atexit(drain_at_exit);
  ofr_carry_out_declarations(device);
  pthread_mutex_unlock(&lock);
  return device;
}

/* The span is outside the lock, so that a listener may ask about devices. */
struct ofr_device *ofr_open_device(enum ofr_kind kind, int number,
                                   const struct offramp_site *site) {
  require_device(kind, number, site);
  if (ofr_find_device(kind, number))
    return open_or_update(kind, number, site);
  OFR_SPAN(span, OFR_EVENT_OPEN, site,
           .device = &(struct ofr_device){ofr_backends[kind], kind, .number = number});
  struct ofr_device *device = open_or_update(kind, number, site);
  if (span)
    span->device = device;
  return device;
}

void ofr_close_device(struct ofr_device *device, const struct offramp_site *site) {
  OFR_SPAN(span, OFR_EVENT_CLOSE, site, .device = device);
  pthread_mutex_lock(&lock);
  pthread_mutex_lock(&device->table.lock);
  if (device->is_open) {
    ofr_clear_table(device, site);
    ofr_close_queues(device, site);
    ofr_unload_units(device);
    ofr_pool_empty(device);
    device->backend->close(device->handle);
    device->declarations = 0;
    device->clock_offset = 0;
    device->is_open = false;
    ofr_reconsider_choices();
  }
  pthread_mutex_unlock(&device->table.lock);
  pthread_mutex_unlock(&lock);
}

/* ---- fork: the child inherits the devices that are made of host threads, at rest ---- */

static bool survives_fork(const struct ofr_backend *backend) {
  return backend->blocks || backend->shares_memory;
}

static void before_fork(void) {
  if (ofr_self.run)
    return;
  pthread_mutex_lock(&lock);
  for (struct ofr_device *device = newest_device; device; device = device->next) {
    pthread_mutex_lock(&device->table.lock);
    if (is_usable(device) && survives_fork(device->backend))
      ofr_wait_for_device(device, NULL);
    pthread_mutex_lock(&device->pool.lock);
  }
}

static void after_fork(void) {
  if (ofr_self.run)
    return;
  for (struct ofr_device *device = newest_device; device; device = device->next) {
    pthread_mutex_unlock(&device->pool.lock);
    pthread_mutex_unlock(&device->table.lock);
  }
  pthread_mutex_unlock(&lock);
}

static void after_fork_in_child(void) {
  after_fork();
  forked = true;
  for (enum ofr_kind kind = 0; kind < OFR_KINDS; kind++)
    kinds[kind].left_with_parent = kinds[kind].counted && !survives_fork(ofr_backends[kind]);
  for (struct ofr_device *device = newest_device; device; device = device->next)
    ofr_forget_queue_threads(device);
  ofr_reconsider_choices();
}

__attribute__((constructor)) static void watch_forks(void) {
  pthread_atfork(before_fork, after_fork, after_fork_in_child);
}
