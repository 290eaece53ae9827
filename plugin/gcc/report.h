/* Brings the kernel compiler's places and remarks back into GCC.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_REPORT_H
#define OFFRAMP_GCC_REPORT_H

#include "gcc/compat.h"

#include "ir/ir.h"

namespace offramp {

/* The location for generated code that stands for the user's at AT.  Debuggers show that line, but
   GCC takes it for a system header and so does not warn about code that nobody wrote. */
location_t generated_location(const ir_location &at);

location_t users_location(const ir_location &at);

/* Errors and warnings become GCC's.  The rest goes to remarks.h. */
void report_remarks(const ir_unit *unit);

} // namespace offramp
#endif
