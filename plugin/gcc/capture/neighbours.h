/* Looks past a directive, at the pragmas and the code that it applies to.
   SPDX-License-Identifier: GPL-3.0-or-later

   A *rival* is an OpenMP or GCC pragma that claims the same loop or atomic statement as a
   directive does.  The directive wins, whichever comes first. */
#ifndef OFFRAMP_GCC_NEIGHBOURS_H
#define OFFRAMP_GCC_NEIGHBOURS_H

#include "gcc/capture/translate.h"

namespace offramp {

bool may_be_rival(const cpp_token &token);

/* Reads up to the first token that is no possible rival, and appends to CODE what is to stay.
   BEFORE is the directive that CODE ends with, or null. */
void read_neighbours(tokens &code, const directive *before);

/* Keeps all that must precede a GNU attribute in a declaration, and returns the next token. */
cpp_token keep_declaration_prefix(tokens &code);
/* Reads as far into a declaration as ATTRIBUTES, those of ROUTINE, have to go.  Appends both. */
void place_attributes(tokens &code, const tokens &attributes, const directive *routine);

} // namespace offramp
#endif
