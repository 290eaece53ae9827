/* Finds the location and the operation in the statement of an `atomic` construct.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_ATOMIC_FORM_H
#define OFFRAMP_GCC_ATOMIC_FORM_H

#include "gcc/lower/marker.h"
#include "gcc/trees/syntax.h"

namespace offramp {

struct atomic_form {
  std::vector<tree> statements; /* one, or the two of a captured block */
  tree location;                /* the `x` of the standard */
  tree change;                  /* the assignment or increment of it; null for a read */
  bool captures;                /* the statements want its old or new value */
};

/* Fails, after an error, if MARK's statement has no form that its clause allows. */
bool read_atomic_form(const marker &mark, atomic_form *form);

} // namespace offramp
#endif
