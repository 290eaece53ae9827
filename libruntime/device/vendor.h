/* Opening a vendor's driver, or a tool's library, at run time.
   SPDX-License-Identifier: MIT */
#ifndef OFFRAMP_DEVICE_VENDOR_H
#define OFFRAMP_DEVICE_VENDOR_H

#include "device/device.h"

struct ofr_vendor_function {
  const char *symbol; /* null ends a list */
  void *pointer;      /* the function pointer to fill */
  bool optional;
};

/* Opens LIBRARY for good, since drivers do not survive dlclose, and finds FUNCTIONS in it.  Returns
   null, or the loader's complaint, which lasts until this thread's next call of the loader. */
const char *ofr_vendor_load(const char *library, const struct ofr_vendor_function *functions);

/* Why no driver can be loaded.  Only static programs have this function. */
__attribute__((weak, visibility("hidden"))) const char *ofr_vendor_ban(void);

#endif
