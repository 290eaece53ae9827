/* Feedback on what the compiler did, for -Minfo and -fopt-info.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_REMARKS_H
#define OFFRAMP_GCC_REMARKS_H

#include "gcc/lower/marker.h"

namespace offramp {

bool wants_remarks();
/* What remarks call FUNCTION: its name in C, its signature in C++. */
const char *title_of(tree function);

/* Adds a remark about the function that is being compiled or, by its title, about another. */
void remark(ir_remark_kind kind, location_t at, const char *format, ...) ATTRIBUTE_PRINTF_3;
void remark_in(const char *title, ir_remark_kind kind, location_t at, const char *text);
void remark_on_data_clauses(const marker &mark);
/* FUNCTION has a body, and is being compiled for devices. */
void remark_on_routine(tree function);

/* Adds the kernel compiler's.  Its errors and warnings become GCC's at once. */
void report_remarks(const ir_unit *answer);
/* Adds the pass that gives them all to the user.  It runs just after the pass named REFERENCE. */
void start_remarks(const char *reference);

} // namespace offramp
#endif
