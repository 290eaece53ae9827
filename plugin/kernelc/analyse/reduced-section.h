/* Whether a loop keeps to the sections that it reduces.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_ANALYSE_REDUCED_SECTION_H
#define OFFRAMP_ANALYSE_REDUCED_SECTION_H

#include "kernelc/analyse/guard.h"

/* An access of LOOP that may fall outside its reduction's section.  If there is none, GUARD has
   gained what that rests on. */
const struct access *outside_reduced_section(struct guard *guard, struct ir_stmt *loop);

#endif
