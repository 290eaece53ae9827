/* A directive as it stands in a parsed function: the Directive, its operands and its statement.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_MARKER_H
#define OFFRAMP_GCC_MARKER_H

#include "gcc/compat.h"

#include "directive/directive.h"

namespace offramp {

struct marker {
  const struct directive *directive;
  location_t at;
  /* The statement, with any directives in it still to be lowered; null if it has none.  No jump
     enters it, and none leaves it unless this is `data`, `host_data` or `loop`. */
  tree body;
  std::vector<tree> operands;

  /* Null for operand zero.  Use each once: it may have side effects. */
  tree operand(dir_operand number) const {
    return number ? operands[number - 1] : NULL_TREE;
  }
  /* Operands that have to be constants were checked: those of collapse, tile and dim. */
  int64_t constant(dir_operand number) const;
  /* How many nested loops `collapse` and `tile` cover: 1 with neither. */
  unsigned loop_count() const;
};

/* Calls VISITOR for each variable in MARK's clauses of that KIND. */
void for_each_listed(const marker &mark, dir_clause_kind kind,
                     const std::function<void(const dir_clause *, const dir_variable *)> &visitor);

/* The Directive of NODE, if that is the call that holds a directive's operands; or null. */
const struct directive *directive_called(tree node);
/* Whether STATEMENT is a directive, with a body or without.  If so, fills *MARK. */
bool read_marker(tree statement, marker *mark);
/* The call in STATEMENT, if it is nothing but a call of the marker function; or null. */
tree marker_call(tree statement);
/* The Directive of STATEMENT, if that is one with a body that is still to be lowered; or null. */
const struct directive *directive_of(tree statement);
/* The place of that body in STATEMENT, for looking through a directive at a loop. */
tree *marked_body(tree statement);

/* The directives in STATEMENT, itself included, from the outside in. */
std::vector<marker> markers_in(tree statement);
bool holds_compute_construct(tree statement);

/* Lowers every directive in *STATEMENT, from the outside in: each is replaced by what its lowering
   returns, and each lowering calls this for its own body.  A directive that is wrong for its
   place or its types gets an error here, and reaches no lowering. */
void lower_directives(tree *statement);

} // namespace offramp
#endif
