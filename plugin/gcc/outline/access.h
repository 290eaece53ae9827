/* How a piece of GENERIC uses its variables.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_ACCESS_H
#define OFFRAMP_GCC_ACCESS_H

#include "gcc/trees/syntax.h"

#include "directive/directive.h"

namespace offramp {

inline bool runs_on_device(const directive *directive) {
  return dir_is_compute(directive) || directive->has_loop;
}

enum class use { read, write, address };

/* A whole lvalue, such as `s.p[i].x`.  An increment is a read and a write. */
struct access {
  tree reference;
  tree variable; /* that it starts from: `s` */
  bool indirect; /* it follows a pointer out of that variable */
  use how;
};

/* The address that a directive takes of a variable in a clause is no access. */
std::vector<access> accesses_in(tree node);

/* The variables whose own bytes NODE may change. */
variable_set changed_in(tree node);
/* Whether NODE does nothing with what POINTER points to but read it. */
bool only_reads_through(tree node, tree pointer);
/* Whether NODE calls a function that could reach the user's variables by itself. */
bool calls_user_code(tree node);
/* Whether NODE updates the scalar OBJECT in a loop, and uses its value for nothing else. */
bool only_accumulates(tree node, tree object);

} // namespace offramp
#endif
