/* The plugin's options, and how its stages join GCC.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_PLUGIN_H
#define OFFRAMP_GCC_PLUGIN_H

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

/* The absolute folder of offramp.so, with links resolved and no final slash. */
const char *plugin_folder();

/* Hides NODE from the garbage collector for good, and returns it.  The collector runs between
   callbacks and passes, never during one. */
tree keep_alive(tree node);

/* A stage has one function that plugin_init calls, for C and C++ only, and that calls these. */
void on_event(plugin_event event, plugin_callback_func callback);
/* Runs RUN once for the unit, next to the whole-unit pass REFERENCE, unless there were errors. */
const opt_pass *add_unit_pass(const char *name, pass_positioning_ops position,
                              const char *reference, void (*run)(),
                              optgroup_flags_t group = OPTGROUP_NONE);

} // namespace offramp
#endif
