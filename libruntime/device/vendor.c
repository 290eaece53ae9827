/* Opening a vendor's driver, or a tool's library, at run time.
   SPDX-License-Identifier: MIT */
#include "device/vendor.h"

#include <dlfcn.h>
#include <string.h>

const char *ofr_vendor_load(const char *library, const struct ofr_vendor_function *functions) {
  void *handle = dlopen(library, RTLD_LAZY);
  if (!handle)
    return dlerror();
  for (; functions->symbol; functions++) {
    void *address = dlsym(handle, functions->symbol);
    if (!address && !functions->optional)
      return dlerror();
    memcpy(functions->pointer, &address, sizeof address);
  }
  return NULL;
}
