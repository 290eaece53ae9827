/* Fresh storage for what `private` and `firstprivate` clauses name.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_PRIVATE_H
#define OFFRAMP_GCC_PRIVATE_H

#include "gcc/lower/section.h"
#include "gcc/trees/syntax.h"

namespace offramp {

/* Part of an array or of what a pointer points to; an array that is all named is a part too. */
struct extent {
  tree offset, bytes; /* constants or variables */
};
/* Adds to OUT the evaluation of DATA's offset from its base. */
extent extent_of(code &out, const section &data);

/* Whether DATA is one run of bytes in what VARIABLE's base is, or points to. */
bool is_direct(const section &data, const marker &mark, const dir_variable *variable);
/* Whether DATA can be copied as bytes.  If not, VARIABLE gets an error. */
bool check_copyable(const section &data, const marker &mark, const dir_variable *variable);

/* Whether a private copy of DATA, which VARIABLE names, can be a variable of the same type. */
bool fits_variable(const section &data, const dir_variable *variable);
/* Uninitialised memory in SCOPE for the PART of DATA.  The result is the address of its start. */
tree allocate(code &scope, const section &data, const extent &part);
/* What to use in place of DATA's object, now that its base is BASE. */
tree rebase(code &scope, const section &data, tree base);

/* Adds PROBE, which evaluates DATA, to BEFORE, and moves VALUES to variables of BEFORE.  The size
   of a private section depends on its bounds alone, so the original is left out: it need not have a
   value, and the region should not ask for it. */
void evaluate_apart(code &before, code &probe, const section &data,
                    const std::vector<tree *> &values);

/* Makes *BODY use a new copy of VARIABLE that SCOPE owns; a scalar starts at zero.  The bounds of
   a section are evaluated in BEFORE, which is SCOPE or comes before it. */
void make_private(code &before, code &scope, tree *body, const marker &mark,
                  const dir_variable *variable);

/* Starts at zero the scalars that *BODY declares with no value, so that none seems to be carried
   from one iteration of a loop to the next. */
void clear_declared_scalars(tree *body);

} // namespace offramp
#endif
