/* The compiled units of the program, and what the devices have loaded of them.
   SPDX-License-Identifier: MIT */
#ifndef OFFRAMP_CORE_UNIT_H
#define OFFRAMP_CORE_UNIT_H

#include "core/devices.h"

/* The word in which DEVICE keeps what it has loaded of UNIT. */
void **ofr_loaded_word(struct offramp_unit *unit, const struct ofr_device *device);
/* True the first time that it is asked for LEO's card NUMBER. */
bool ofr_claim_construction(const struct offramp_unit *unit, int number);
/* DEVICE is idle. */
void ofr_unload_units(struct ofr_device *device);

#endif
