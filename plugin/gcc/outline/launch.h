/* Hands a compute region to GCC's OpenMP outlining, with the values that it needs.
   SPDX-License-Identifier: GPL-3.0-or-later

   Each value that the region needs is put in a *carrier*, a firstprivate variable of an
   OMP_PARALLEL, and so becomes a field of GCC's record under the carrier's name. */
#ifndef OFFRAMP_GCC_LAUNCH_H
#define OFFRAMP_GCC_LAUNCH_H

#include "gcc/lower/record.h"
#include "gcc/prepare/region.h"
#include "gcc/trees/syntax.h"

namespace offramp {

/* A region in GENERIC. */
class launch {
public:
  launch(code &out, const marker &mark);

  /* Each returns a variable or constant that holds its value inside the region. */
  tree pass_value(tree value, const char *name);
  tree pass_size(tree size); /* of a variable-length type */
  tree pass_pointer(tree pointer, const char *name, bool is_restrict);
  tree pass_device_pointer(tree pointer, const char *name, bool is_restrict);
  tree pass_object(tree object, const char *name);
  tree pass_this(tree pointer);
  /* The base of map number MAP, which is DATA. */
  tree pass_section(const section &data, int map);

  void set_num_gangs(tree value);
  /* ADDRESS came from pass_object. */
  void add_reduction(tree address, ir_reduction_op op, tree type);
  void add_hint(const ir_hint &hint);
  bool is_carrier(tree variable) const;
  /* Whether VARIABLE, which was passed as an object, is under `no_create`. */
  bool may_be_absent(tree variable) const;

  /* Adds to `out` the launch of BODY, which names no outer variable but carriers. */
  void finish(tree body);
  /* The same, once the record is finished.  The runtime is handed ARGUMENT. */
  void finish(tree body, tree argument);

  code &out;
  const marker &mark;
  directive_record record;

private:
  compute_region region = {};
  std::vector<tree> carriers; /* one for each of region.arguments */
  tree num_gangs = NULL_TREE;
  std::vector<tree> row_lengths; /* carriers that only shapes use */

  tree pass(tree value, const region_argument &argument);
  void describe(tree carrier, tree target);
  region_argument object_argument(int map, tree type, const char *name) const;
  unsigned number_of(tree carrier) const;
  tree build_clauses(tree body, unsigned number) const;
};

/* ---- What retarget.cc finds once GCC has outlined the region ---- */

/* The number of the region whose OMP_PARALLEL asked for NUM_THREADS, or -1. */
int region_number(tree num_threads);
const compute_region &lowered_region(int number);
/* The place of FIELD among such a region's arguments, or -1 if GCC added it. */
int carrier_number(tree field);
region_argument value_argument(const char *name);
/* Whether calls of FUNCTION are only there to be found and removed. */
bool is_launch_marker(tree function);
/* Whether it is the marker that takes a region's number and its offramp_directive. */
bool announces_launch(tree function);

} // namespace offramp
#endif
