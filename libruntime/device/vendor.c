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

/* What flags such as -acc=multicore left in the program, if any: each VARIABLE:VALUE ends with a
   zero, and the list with another.  Unlike a call from a constructor, it is there from the start.
 */
extern const char offramp_defaults[] __attribute__((weak, visibility("default")));

static const char *built_in_setting(const char *variable) {
  size_t length = strlen(variable);
  for (const char *each = offramp_defaults; each && *each; each += strlen(each) + 1)
    if (strncmp(each, variable, length) == 0 && each[length] == ':')
      return each + length + 1;
  return NULL;
}

const char *ofr_text_setting(const char *variable) {
  const char *value = getenv(variable);
  return value && *value ? value : built_in_setting(variable);
}

char *ofr_copy_text(const char *text) {
  size_t bytes = strlen(text) + 1;
  return memcpy(ofr_allocate(bytes), text, bytes);
}
