/* Converts between GCC's locations and the places of the kernel IR.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_PLACES_H
#define OFFRAMP_GCC_PLACES_H

#include "gcc/compat.h"

#include "ir/ir.h"

namespace offramp {

/* AT or, if that was inlined from a system header, the call in the user's own code. */
location_t users_call_site(location_t at);
ir_location source_place(location_t at);
/* The same with the name that the file has in the kernel IR. */
ir_location embedded_place(location_t at);

/* Equal for equal places. */
std::string key_of(const ir_location &at);

/* The way back, for diagnostics. */
location_t users_location(const ir_location &at);
/* The location for generated code that stands for the user's at AT.  Debuggers show that line, but
   GCC takes it for a system header and so does not warn about code that nobody wrote. */
location_t generated_location(const ir_location &at);

} // namespace offramp
#endif
