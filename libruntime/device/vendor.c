/* What the devices that run on a vendor's driver share: opening it, and gathering code for it.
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

const struct offramp_unit **ofr_units_to_load(const struct offramp_unit *unit, ofr_error *error) {
  const char *missing;
  const struct offramp_unit **units = ofr_linked_units(unit, &missing);
  *error = missing ? ofr_text("%s needs device code for %s, which no unit has; mark its "
                              "definition with `#pragma acc routine`",
                              unit->file, missing)
                   : NULL;
  return units;
}

const char *ofr_setting(const char *variable) {
  const char *value = getenv(variable);
  return value && *value ? value : NULL;
}

char *ofr_copy_text(const char *text) {
  size_t bytes = strlen(text) + 1;
  return memcpy(ofr_allocate(bytes), text, bytes);
}
