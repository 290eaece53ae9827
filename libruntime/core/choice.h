/* Which device each host thread uses.
   SPDX-License-Identifier: MIT */
#ifndef OFFRAMP_CORE_CHOICE_H
#define OFFRAMP_CORE_CHOICE_H

#include "core/devices.h"
#include "openacc.h"

struct ofr_thread {
  /* The synchronous queue on the current device, good while `generation` is ofr_generation. */
  struct ofr_queue *queue;
  uint64_t generation;
  struct offramp_run *run; /* the region that this thread is running */
  bool may_linger;
  struct ofr_queue *lingering; /* owed a wait: see linger.h */
};

/* The initial-exec model saves a call on each use. */
extern _Thread_local struct ofr_thread ofr_self __attribute__((tls_model("initial-exec")));
extern _Atomic uint64_t ofr_generation;

struct ofr_queue *ofr_resolve_choice(const struct offramp_site *site);

/* The calling thread's synchronous queue on its current device, which this opens.  Inside a region
   that device is `host`: data is where it is, and a nested region is plain code. */
static inline struct ofr_queue *ofr_current(const struct offramp_site *site) {
  if (ofr_self.generation == ofr_generation && !ofr_self.run)
    return ofr_self.queue;
  return ofr_resolve_choice(site);
}

/* The same on `host` or `multicore`, whatever the choice. */
struct ofr_queue *ofr_host_queue(enum ofr_kind kind, const struct offramp_site *site);

/* The current device, opened with no note that this thread uses it. */
struct ofr_device *ofr_open_current(const struct offramp_site *site);

/* Whether no device has been named, by the environment or by the program. */
bool ofr_is_choice_free(void);

/* Makes every thread look for its device again. */
void ofr_reconsider_choices(void);

/* These open nothing. */
enum ofr_kind ofr_current_kind(void);
int ofr_current_number(enum ofr_kind kind);
/* The kind that a program means by TYPE, or OFR_KINDS if none. */
enum ofr_kind ofr_kind_of(acc_device_t type, const struct offramp_site *site);
acc_device_t ofr_type_of(enum ofr_kind kind);
/* The current device's kin, by NUMBER or OFFRAMP_NO_VALUE for itself.  Null unless it is open. */
struct ofr_device *ofr_sibling_if_open(int64_t number, const struct offramp_site *site);

/* Whether OFFRAMP_SPLIT is set. */
bool ofr_is_split_wanted(void);

int64_t ofr_default_async(void);

#endif
