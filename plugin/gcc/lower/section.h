/* What a variable in a clause stands for, now that its type is known.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_SECTION_H
#define OFFRAMP_GCC_SECTION_H

#include "gcc/lower/marker.h"
#include "gcc/trees/syntax.h"

namespace offramp {

/* The lvalue before VARIABLE's subscripts, or the pointer itself for `this`.  A C++ reference
   gives what it refers to. */
tree base_object(const marker &mark, const dir_variable *variable);

struct dimension {
  tree lower, length, stride;
  bool indirect;
};

/* The fields of an offramp_map.  Each tree is a constant or a temporary. */
struct section {
  const char *name;
  tree variable;  /* as named_variable gives it for OBJECT */
  tree object;    /* as base_object gives it; not to be evaluated again */
  bool is_target; /* the data is what OBJECT points to, not OBJECT or a part of it */
  tree element;   /* the type left when every subscript is applied */
  tree base, start, bytes;
  tree pointer; /* or null */
  unsigned flags;
  bool is_constant; /* the data is a variable that cannot be written */
  std::vector<dimension> dimensions;
};

/* Adds to OUT the evaluation of VARIABLE's bounds.  With no subscripts it is the whole object,
   a pointer too; but an array parameter of known size is its array. */
section evaluate_section(code &out, const marker &mark, const dir_variable *variable);
/* Whether DATA's `base` is the address of the named VARIABLE or, if IS_TARGET, its value. */
bool covers(const section &data, tree variable, bool is_target);
/* Whether VARIABLE's subscripts tell more of its extent than its type does. */
bool needs_extent(const marker &mark, const dir_variable *variable);
/* Why VARIABLE cannot be evaluated, given its type; or null. */
const char *section_problem(const marker &mark, const dir_variable *variable);
/* Adds to FUNCTION the evaluations at its start that its sections asked for. */
void save_parameter_bounds(tree function);
/* All of the lvalue OBJECT. */
section whole_object(code &out, tree object, const char *name);
/* What POINTER points to, with no extent; but for `this`, the object. */
section pointer_target(code &out, tree pointer, const char *name);

/* Likewise, with no bytes.  WITH_PLACE gives it the address of POINTER, to be attached. */
section locate_target(code &out, tree pointer, const char *name, bool with_place);
/* Makes such a TARGET one element long, or unbounded. */
void set_extent(section &target, bool is_one_element);
bool may_be_attached(tree pointer);
/* The lvalue OBJECT[INDEX]. */
tree element_at(tree object, tree index);

} // namespace offramp
#endif
