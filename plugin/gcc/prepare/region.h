/* The unit's compute regions and device code, as the prepare pass leaves them for lifting.
   SPDX-License-Identifier: GPL-3.0-or-later

   Host code keeps the user's options and holds no markers.  What is lifted is a *device copy*: of
   each region, of each routine, and of every function with a body that those reach.  Copies are
   local functions that call only one another, with `bind` resolved.  They are flattened and go
   through GCC's early optimisations, whatever the -O level. */
#ifndef OFFRAMP_GCC_REGION_H
#define OFFRAMP_GCC_REGION_H

#include "gcc/compat.h"

#include "ir/ir.h"

namespace offramp {

/* A field of a region's record; ir_argument says what each fact means. */
struct region_argument {
  tree field; /* a FIELD_DECL: an integer, a floating type or a pointer */
  unsigned offset;
  const char *name; /* the user's, or null */
  ir_argument_kind kind;
  int map;
  bool implicit, enclosed, is_restrict, distinct, unshared;
  int64_t bytes; /* -1 too for data that may be absent */
  bool must_be_present;
  ir_shape shape;
  tree variable;          /* the one of static storage that an OBJECT is, or null */
  const char *type_shape; /* of a pointer that has a name; or null */
};

/* A scalar reduction on the construct itself, to which every gang contributes. */
struct region_reduction {
  unsigned argument; /* an OBJECT, by its place in `arguments` */
  ir_reduction_op op;
  tree type;
};

struct compute_region {
  unsigned id; /* its place in compute_regions() */
  ir_construct construct;
  location_t at;
  const char *user_function;
  tree site; /* the address of its offramp_site */
  /* Functions whose one parameter points to the record, which they only read. */
  tree as_written, device_copy;
  unsigned record_bytes;                  /* 0: there is no record, and the pointer is null */
  std::vector<region_argument> arguments; /* every field, in order */
  unsigned map_count;                     /* of its offramp_directive */
  int num_gangs;                          /* a place in `arguments`, or -1 */
  std::vector<region_reduction> reductions;
  bool in_place; /* as its directive */
  std::vector<ir_hint> hints;
  /* The static offramp_region that the call site names: a finalised array of words, which waits
     for its DECL_INITIAL. */
  tree variable;
};

/* One for each launch in the unit's reachable code. */
const std::vector<compute_region> &compute_regions();
/* The device copies of the routines that this unit defines and other units may call. */
const std::vector<tree> &exported_routines();

/* The copy of FUNCTION, which is FUNCTION if it is a copy; null if it has none.  Optimisation can
   turn a call through a pointer into one that names an original. */
tree device_copy_of(tree function);
/* The function that COPY was made from, whose names it goes by; anything else is its own. */
tree original_of(tree copy);

/* After lifting, makes the copies fit to run on the host: removes their markers and gives them
   the user's optimisation level.  GCC then drops those that nothing refers to. */
void release_device_copies();

} // namespace offramp
#endif
