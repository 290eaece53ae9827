/* How the plugin's stages join GCC.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_PLUGIN_H
#define OFFRAMP_GCC_PLUGIN_H

#include "gcc/options.h"

namespace offramp {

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
