/* Which loads read the same value in every iteration of a loop.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_ANALYSE_INVARIANT_H
#define OFFRAMP_ANALYSE_INVARIANT_H

#include "kernelc/analyse/access.h"
#include "kernelc/analyse/normalise.h"

/* How the writes of a loop bear on a load in it, from harmless to hopeless. */
enum interference {
  WRITES_NONE,
  /* If the loop is independent, no iteration changes what another one loads.  That leaves writes
     that come before the load in its own iteration, and those only if there is just one. */
  WRITES_AFTER_LOAD,
  WRITES_BEFORE_LOAD,
  WRITES_SURELY,
};

/* The accesses of a function, as they stood when it was last indexed. */
struct memory_map {
  const struct ir_region *region;
  access_list *accesses;  /* by order */
  struct ir_set steering; /* the variables that addresses and loop bounds come from */
  struct ir_set bounding; /* those that loop bounds come from */
};

struct memory_map map_memory(const struct ir_function *function, const struct ir_region *region);
/* The accesses that write in LOOP; a barrier or a fence stands for the writes of others. */
access_list writes_in(const struct memory_map *map, const struct ir_stmt *loop);
enum interference interference_with(const struct memory_map *map, const struct ir_stmt *load,
                                    access_list writes);
/* Whether LOAD may run where the program would not have run it. */
bool cannot_fault(const struct memory_map *map, const struct ir_stmt *load);

#endif
