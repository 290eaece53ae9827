/* What several passes ask of GIMPLE statements, or do with them.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_STATEMENTS_H
#define OFFRAMP_GCC_STATEMENTS_H

#include "gcc/compat.h"

namespace offramp {

/* The function that STATEMENT calls by name, or null. */
tree callee_of(const gimple *statement);
/* Whether STATEMENT is a call that -fsanitize added, with no result. */
bool is_sanitiser_check(const gimple *statement);
/* Those of FUNCTION, which has a control-flow graph, but for PHIs and debug statements. */
std::vector<gimple *> statements_in(tree function);
/* Removes STATEMENT, which has no result, from the current function. */
void remove_statement(gimple *statement);

} // namespace offramp
#endif
