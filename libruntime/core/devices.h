/* The devices of this process, from counting them to shutting them down.
   SPDX-License-Identifier: MIT

   Locks are taken in this order: the list of devices, a present table, a queue's `work`, a queue's
   `guard`, a pool.  Code that runs on a queue takes no present table. */
#ifndef OFFRAMP_CORE_DEVICES_H
#define OFFRAMP_CORE_DEVICES_H

#include "core/pool.h"
#include "core/queue.h"
#include "core/table.h"

/* In the order in which they are preferred. */
enum ofr_kind { OFR_CUDA, OFR_OPENCL, OFR_MULTICORE, OFR_EMULATOR, OFR_HOST, OFR_KINDS };
enum { OFR_DEVICES_OF_A_KIND = 32 };

/* Never freed, so a pointer to one stays good through a shutdown. */
struct ofr_device {
  const struct ofr_backend *backend;
  enum ofr_kind kind;
  int number;
  struct ofr_device *next; /* among those that were ever opened */
  atomic_bool is_open;
  void *handle;
  struct ofr_facts facts;
  struct ofr_table table;
  struct ofr_pool pool;
  struct ofr_queues queues;
  size_t declarations;  /* how many have been carried out here */
  int64_t clock_offset; /* from its clock to the host's; 0 until that is known */
};

/* Whether the device's memory is the host's in all but name, so that host code can use it. */
static inline bool ofr_runs_host_code(const struct ofr_device *device) {
  return device->facts.target == OFFRAMP_TARGET_THREADS;
}

extern const struct ofr_backend *const ofr_backends[OFR_KINDS];

const struct ofr_census *ofr_census(enum ofr_kind kind);
/* Opens the device if need be, and brings its declared data up to date.  Fatal if it is missing. */
struct ofr_device *ofr_open_device(enum ofr_kind kind, int number, const struct offramp_site *site);
/* Null unless it is open. */
struct ofr_device *ofr_find_device(enum ofr_kind kind, int number);
/* The next that is open and that this process may use; null gives the first. */
struct ofr_device *ofr_next_device(const struct ofr_device *device);
/* Whether any of those has memory and queues of its own. */
bool ofr_has_separate_device(void);
void ofr_close_device(struct ofr_device *device, const struct offramp_site *site);

/* Fatal unless ERROR is null. */
void ofr_check(const struct ofr_device *device, const struct offramp_site *site, ofr_error error);
/* Whether ADDRESS is in the device's memory, so that it needs no translation. */
bool ofr_is_device_address(struct ofr_device *device, const void *address);

/* Whether the process is the child of a fork. */
bool ofr_forked(void);

/* Makes DEVICE the calling thread's for the vendor's libraries too. */
void ofr_select_device(struct ofr_device *device, const struct offramp_site *site);

#endif
