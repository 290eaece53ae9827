/* Tells the kernel compiler how the source spells things, so that its remarks can do the same.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_SPELLINGS_H
#define OFFRAMP_GCC_SPELLINGS_H

#include "gcc/compat.h"

#include "directive/directive.h"

namespace offramp {

/* VARIABLE is in a data clause of the current function. */
void note_array_in_clause(const dir_variable *variable);

/* Notes in UNIT how the source spells what STATEMENT loads and stores. */
void note_spellings(ir_unit *unit, const gimple *statement);
/* And the bounds of the loops in BODY. */
void note_loop_spellings(ir_unit *unit, ir_list body);
/* And the arrays that data clauses name in the function around REGION. */
void note_clause_spellings(ir_unit *unit, const ir_region *region);

} // namespace offramp
#endif
