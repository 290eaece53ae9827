/* The whole-unit pass that turns regions and routines into device code.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_UNIT_H
#define OFFRAMP_GCC_UNIT_H

namespace offramp {

/* Joins that pass to GCC, after the early optimisations. */
void start_unit_pass();

} // namespace offramp
#endif
