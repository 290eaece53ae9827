/* What the devices that run on a vendor's driver share.
   SPDX-License-Identifier: MIT */
#include "device/vendor.h"

#include <dlfcn.h>
#include <stdlib.h>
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

const char *ofr_text_setting(const char *variable) {
  const char *value = getenv(variable);
  return value && *value ? value : NULL;
}

char *ofr_copy_text(const char *text) {
  size_t bytes = strlen(text) + 1;
  return memcpy(ofr_allocate(bytes), text, bytes);
}
