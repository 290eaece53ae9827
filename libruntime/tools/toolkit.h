/* Finds NVIDIA's NVRTC, for the kernel compiler and for offramp-info.
   SPDX-License-Identifier: MIT */
#ifndef OFFRAMP_TOOLS_TOOLKIT_H
#define OFFRAMP_TOOLS_TOOLKIT_H

#include <limits.h>

struct toolkit {
  void *nvrtc; /* from dlopen; null if there is none that will do */
  int major, minor;
  char folder[PATH_MAX];
};

#define TOOLKIT_REMEDY                                                                             \
  "install the CUDA toolkit, 11.8 or later (Debian: libnvrtc11.2), or set OFFRAMP_NVRTC_DIR to "   \
  "the folder of its libnvrtc.so"

/* The folder that the user has chosen, which is then the only one searched, or null. */
const char *toolkit_chosen_folder(void);

/* Searches on the first call. */
const struct toolkit *find_toolkit(void);

#endif
