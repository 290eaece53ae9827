/* The data clauses that are in sight of a directive.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_SCOPE_H
#define OFFRAMP_GCC_SCOPE_H

#include "gcc/lower/section.h"

namespace offramp {

/* What the clauses in sight say of a variable: those of a directive, else those of the lexically
   enclosing `data` constructs from the inside out, else a `declare`. */
enum class data_attribute {
  none,
  mapped,        /* the variable itself or a part of it; for a reference, what it refers to */
  target_mapped, /* it is a pointer, and what it points to is mapped */
  deviceptr,
};
data_attribute visible_attribute(const marker &mark, tree variable);
/* The `default` clause in sight (DIR_CLAUSE_DEFAULT_NONE or _PRESENT), or null. */
const dir_clause *visible_default(const marker &mark);

/* While one of these lives, its construct encloses all that is lowered. */
struct data_scope {
  data_scope(const marker &mark, std::vector<section> sections);
  ~data_scope();
  data_scope(const data_scope &) = delete;
  data_scope &operator=(const data_scope &) = delete;

  const marker &mark;
  const std::vector<section> sections;
  std::vector<tree> device_pointers; /* besides those in MARK's clauses */
  const data_scope *const outer;
};

/* The directives of the constructs that enclose this point, from the inside out. */
std::vector<marker> enclosing_constructs();
/* The innermost section of VARIABLE or of its target that an enclosing construct has, or null.
 *IS_EVALUATED says whether its values are sure to be set: without that they may all be zero. */
const section *enclosing_section(tree variable, bool is_target, bool *is_evaluated);

/* Records what a `declare` says of VARIABLE, which has static storage. */
void declare_attribute(tree variable, data_attribute attribute);
/* Whether VARIABLE is named in such a `declare`. */
bool is_declared_on_device(tree variable);

} // namespace offramp
#endif
