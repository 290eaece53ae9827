/* Binds calls of the OpenACC routines to libofframp, whatever the order of the libraries.
   SPDX-License-Identifier: GPL-3.0-or-later

   libgomp defines the acc_ routines too, and wins if it is named first, as CMake's OpenMP target
   may be.  So calls go to a second name, offramp_acc_..., which only libofframp has. */
#include "gcc/compat.h"

#include "cgraph.h"

#include "gcc/generate/api-names.h"
#include "gcc/plugin.h"
#include "gcc/trees/names.h"

namespace offramp {
namespace {

/* The plugin's own calls have artificial declarations. */
bool is_openacc_routine(tree function) {
  if (!name_starts_with(function, "acc_"))
    return false;
  const char *file = DECL_SOURCE_FILE(function);
  return DECL_ARTIFICIAL(function) || (file && strcmp(lbasename(file), "openacc.h") == 0);
}

void rename_routines() {
  cgraph_node *node;
  FOR_EACH_FUNCTION (node)
    if (!node->definition && is_openacc_routine(node->decl)) {
      const std::string name = std::string("offramp_") + name_of(node->decl);
      symtab->change_decl_assembler_name(node->decl, get_identifier(name.c_str()));
    }
}

} // namespace

void start_api_names() {
  add_unit_pass("offramp_api", PASS_POS_INSERT_AFTER, "opt_local_passes", rename_routines);
}

} // namespace offramp
