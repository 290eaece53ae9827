/* Finds the directives in each parsed function and declaration, and has them lowered.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_LOWER_H
#define OFFRAMP_GCC_LOWER_H

namespace offramp {

void start_lowering();

} // namespace offramp
#endif
