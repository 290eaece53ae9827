/* What the plugin's arguments ask for.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_OPTIONS_H
#define OFFRAMP_GCC_OPTIONS_H

#include "gcc/compat.h"

namespace offramp {

/* What a LEO directive does without a device, if it does not say; or that all are ignored. */
enum class offload_default { mandatory, optional, none };

/* From -fplugin-arg-offramp-KEY[=VALUE]. */
struct plugin_options {
  unsigned info; /* the mask of the targets that -Minfo is to show */
  bool keep;
  const char *gpu;       /* a list with commas, or null */
  const char *disable;   /* likewise */
  const char *registers; /* a number, or null */
  const char *defaults;  /* a list of VARIABLE:VALUE, for when the environment does not say */
  bool line_info, fast_math, flush_to_zero;
  bool trace_rewrites;
  bool sunway; /* every directive works in place */
  bool ldm;    /* report where each region's data goes */
  offload_default offload;
  bool marks_all; /* as if each declaration had `target(mic)` */
};
extern plugin_options options;

/* Sets them.  Fails, after an error, if an argument is wrong. */
bool read_options(const plugin_name_args &plugin);

} // namespace offramp
#endif
