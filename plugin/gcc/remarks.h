/* Feedback on what the compiler did, for -Minfo and -fopt-info.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_REMARKS_H
#define OFFRAMP_GCC_REMARKS_H

#include "gcc/marker.h"

namespace offramp {

bool wants_remarks();
/* AT or, if that was inlined from a system header, the call in the user's own code. */
location_t users_call_site(location_t at);
ir_location source_place(location_t at);
/* The same with the name that the file has in the kernel IR. */
ir_location embedded_place(location_t at);
/* What remarks call FUNCTION: its name in C, its signature in C++. */
const char *title_of(tree function);

/* Adds a remark about the function that is being compiled or, by its title, about another. */
void remark(ir_remark_kind kind, location_t at, const char *format, ...) ATTRIBUTE_PRINTF_3;
void remark_in(const char *title, ir_remark_kind kind, location_t at, const char *text);
void remark_on_data_clauses(const marker &mark);
/* FUNCTION has a body, and is being compiled for devices. */
void remark_on_routine(tree function);

/* Notes in UNIT how the source spells what STATEMENT loads and stores. */
void note_spellings(ir_unit *unit, const gimple *statement);
/* And the bounds of the loops in BODY. */
void note_loop_spellings(ir_unit *unit, ir_list body);
/* And the arrays that data clauses name in the function around REGION. */
void note_clause_spellings(ir_unit *unit, const ir_region *region);

/* Adds the kernel compiler's. */
void add_remarks(const ir_unit *answer);
/* Adds the pass that gives them all to the user.  It runs just after the pass named REFERENCE. */
void start_remarks(const char *reference);

} // namespace offramp
#endif
