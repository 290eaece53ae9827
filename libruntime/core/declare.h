/* Static data that is present on every device.
   SPDX-License-Identifier: MIT */
#ifndef OFFRAMP_CORE_DECLARE_H
#define OFFRAMP_CORE_DECLARE_H

#include "core/devices.h"

bool ofr_has_declarations(void);
/* Carries out those that are new to DEVICE.  The caller holds the list of devices. */
void ofr_carry_out_declarations(struct ofr_device *device);
/* Forgets the declared and constant data of a library that is being unloaded.  The devices are
   idle. */
void ofr_forget_static_data(struct ofr_range library);

#endif
