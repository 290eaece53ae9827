/* The pass that readies a unit for lifting; region.h says what it leaves.
   SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef OFFRAMP_GCC_PREPARE_H
#define OFFRAMP_GCC_PREPARE_H

namespace offramp {

void start_preparing();

} // namespace offramp
#endif
