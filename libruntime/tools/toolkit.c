/* Finds NVIDIA's NVRTC, for the kernel compiler and for offramp-info.
   SPDX-License-Identifier: MIT

   The search happens at each compilation, so a toolkit may be installed after offramp. */
#include "tools/toolkit.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct toolkit toolkit;

/* Good until the next call.  Empty if it is too long to name a file. */
__attribute__((format(printf, 1, 2))) static const char *path(const char *format, ...) {
  static char text[PATH_MAX];
  va_list arguments;
  va_start(arguments, format);
  int length = vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  return length < PATH_MAX ? text : "";
}

static bool try_library(const char *name) {
  void *library = *name ? dlopen(name, RTLD_LAZY) : NULL;
  if (!library)
    return false;
  int (*version)(int *, int *) = (int (*)(int *, int *))dlsym(library, "nvrtcVersion");
  if (!version || version(&toolkit.major, &toolkit.minor) ||
      100 * toolkit.major + toolkit.minor < 1108 ||
      dlinfo(library, RTLD_DI_ORIGIN, toolkit.folder)) {
    dlclose(library);
    return false;
  }
  /* NVRTC asks for this one by its bare name, which fails unless it is loaded or on the path. */
  dlopen(path("%s/libnvrtc-builtins.so.%d.%d", toolkit.folder, toolkit.major, toolkit.minor),
         RTLD_LAZY);
  toolkit.nvrtc = library;
  return true;
}

/* The newest first.  All of 11.2 to 11.8 have one name. */
static const char *const LIBRARIES[] = {"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2",
                                        "libnvrtc.so", NULL};

static bool try_folder(const char *root, const char *below) {
  for (const char *const *name = LIBRARIES; root && *root && *name; name++)
    if (try_library(path("%s%s/%s", root, below, *name)))
      return true;
  return false;
}

static bool try_root(const char *root) {
  return try_folder(root, "/lib64") || try_folder(root, "/lib");
}

static bool try_beside_nvcc(void) {
  const char *search = getenv("PATH");
  char *folders = search ? strdup(search) : NULL, *rest = folders;
  bool found = false;
  /* A relative folder would load a library from whatever tree is being compiled. */
  for (const char *folder; !found && (folder = strsep(&rest, ":"));)
    found = *folder == '/' && access(path("%s/nvcc", folder), X_OK) == 0 &&
            (try_folder(folder, "/../lib64") || try_folder(folder, "/../lib"));
  free(folders);
  return found;
}

static bool try_loader(void) {
  for (const char *const *name = LIBRARIES; *name; name++)
    if (try_library(*name))
      return true;
  return false;
}

const char *toolkit_chosen_folder(void) {
  const char *chosen = getenv("OFFRAMP_NVRTC_DIR");
  return chosen && *chosen ? chosen : NULL;
}

static bool search(void) {
  if (toolkit_chosen_folder())
    return try_folder(toolkit_chosen_folder(), "");
  return try_folder(OFFRAMP_CUDA_LIBDIR, "") || try_root(getenv("CUDA_HOME")) ||
         try_beside_nvcc() || try_root("/usr/local/cuda") || try_loader();
}

const struct toolkit *find_toolkit(void) {
  static bool has_searched;
  if (!has_searched)
    search();
  has_searched = true;
  return &toolkit;
}
