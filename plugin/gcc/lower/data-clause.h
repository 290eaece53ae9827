/* The section that a data clause means by a variable, which may be a pointer with no range.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_DATA_CLAUSE_H
#define OFFRAMP_GCC_DATA_CLAUSE_H

#include "gcc/lower/section.h"

namespace offramp {

/* Whether CLAUSE moves no data, and so needs no extent. */
bool only_looks_up(const dir_clause *clause);
/* As evaluate_section, but a bare pointer may stand for its target. */
section evaluate_map(code &out, const marker &mark, const dir_clause *clause,
                     const dir_variable *variable);
/* Whether that would be `is_target`, for a variable whose base is a named one. */
bool names_target(const marker &mark, const dir_clause *clause, const dir_variable *variable);

} // namespace offramp
#endif
