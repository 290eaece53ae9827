/* Which units a device must load together, and what may come of trying.
   SPDX-License-Identifier: MIT */
#ifndef OFFRAMP_DEVICE_LINKAGE_H
#define OFFRAMP_DEVICE_LINKAGE_H

#include "device/device.h"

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

/* Why REGION must run on the host, or null. */
const char *ofr_linkage_refusal(const struct ofr_linkage *linkage,
                                const struct offramp_region *region);

#endif
