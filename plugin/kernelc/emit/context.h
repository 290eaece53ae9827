/* What a unit needs for its routines to find their globals in a context.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_EMIT_CONTEXT_H
#define OFFRAMP_EMIT_CONTEXT_H

#include "ir/ir.h"

/* SYMBOL's place in UNIT's table, or the table's length. */
size_t table_index(const struct ir_unit *unit, const struct ir_symbol *symbol);

/* Never zero.  It follows from the user's code alone, whatever the targets. */
uint64_t unit_key(const struct ir_unit *unit);

#endif
